// Starts the page.

import { startFormulaTab } from "./formula/tab.js";
import { startPercentileTab } from "./percentile/tab.js";
import { startRollTab } from "./roll/tab.js";
import { startPreferences } from "./shared/preferences.js";
import { startStorageNotice } from "./shared/storage-notice.js";
import { startTabs } from "./shared/tabs.js";
import { startSystemsTab } from "./systems/tab.js";

startPreferences();
startStorageNotice();
startTabs({
  roll: startRollTab(),
  percentile: startPercentileTab(),
  formula: startFormulaTab(),
  systems: startSystemsTab(),
});
