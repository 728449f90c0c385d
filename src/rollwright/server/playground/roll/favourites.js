// The star, and the bar of saved rolls.

import { button, byId, element, fill, onSubmit } from "../common/dom.js";
import { onLanguage, say } from "../common/language.js";
import { change, onStored, stored } from "../common/storage.js";

/** `lineToSave` gives the field's text, or null if it is refused. */
export function startFavourites(lineToSave, roll) {
  const [bar, dialog, nameField] = ["favourites", "naming", "favourite-name"].map(byId);
  let line = "";
  let drawn = "";

  byId("star").addEventListener("click", async () => {
    line = await lineToSave();
    if (line === null || dialog.open) return;
    byId("naming-line").textContent = nameField.placeholder = line;
    nameField.value = "";
    dialog.showModal();
  });
  byId("cancel-naming").addEventListener("click", () => dialog.close());
  onSubmit(byId("naming-form"), () => {
    save(nameField.value.trim() || line, line);
    dialog.close();
  });

  function remove(name) {
    change((data) => (data.favourites = data.favourites.filter((favourite) => favourite.name !== name)));
    byId("star").focus();
  }

  function drawFavourite({ name, line }) {
    return element(
      "li",
      {},
      button(name, () => roll(line), { title: line }),
      button("×", () => remove(name), { "aria-label": say("favourites.remove", { name }) }),
    );
  }

  function draw() {
    drawn = JSON.stringify(stored().favourites);
    fill(bar, stored().favourites.map(drawFavourite));
  }

  // Every roll changes the storage, and drawing again would take the focus from the favourite that made it.
  onStored(() => drawn !== JSON.stringify(stored().favourites) && draw());
  onLanguage(draw);
  draw();
}

/** A name that is taken gets the new line. */
function save(name, line) {
  change(({ favourites }) => {
    const taken = favourites.find((favourite) => favourite.name === name);
    if (taken) taken.line = line;
    else favourites.push({ name, line });
  });
}
