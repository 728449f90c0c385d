"""A sheet editor's save hook: refuse a formula that is wrong or could fail in play, and offer the fix."""

import rollwright as rw

SCHEMA = {"força": {"min": 1, "max": 30}, "nível": {"min": 0, "max": 20}}
engine = rw.Engine(locale="pt-BR")
saved = {}


def save(field, text, dice=True):
    """Store the formula, or give the diagnostics that stand in its way."""
    problems = engine.validate(text, SCHEMA, dice=dice)
    if not problems:
        saved[field] = engine.compile(text, SCHEMA, dice=dice)
    return problems


def type_into(field, text, dice=True):
    print(f"\n{field} = {text}")
    for problem in save(field, text, dice):
        print(" " * (len(field) + 3 + problem.start) + "^" * (problem.end - problem.start), problem.message)
        if problem.fixes:  # the author clicks the first one
            return type_into(field, problem.fixes[0], dice)
    print("Salvo." if field in saved else "Não foi salvo.")
    return None


type_into("dano", "1d8 + @forca")
type_into("vida", "10 + 1d6", dice=False)
type_into("recarga", "60 / @nível")
type_into("recarga", "if @nível > 0 then 60 / @nível else 60")
print("\n", saved["dano"].roll({"força": 3}, seed="mesa", key="turno-1"))
