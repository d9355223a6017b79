// The middle of the Mastermind table: the monster's approach, the chase, the decks and the duel.
function track(kind, length, tokens, caption, ...chips) {
  const cells = range(length).map((cell) => {
    const here = tokens.filter(([at]) => at === cell);
    return el("span.cell", here.map(([, name]) => el(`span.token.${name}`, art(name))));
  });
  return el(`.track.${kind}`, el(".cells", cells), el(".caption", caption, chips.filter(Boolean).map((chip) => el("span.chip", chip))));
}

function approach(options, round) {
  const left = options.max_rounds - round + 1;
  const caption = left > 1 ? say(WORDS.monsterIn, left) : say(WORDS.monsterNow);
  return track("approach", options.max_rounds + 1, [[round - 1, "monster"], [options.max_rounds, "party"]], caption);
}

function pursuit(options, chase) {
  const tokens = [[options.chase_rooms - chase.rooms, "party"], [options.chase_rooms, "mastermind"]];
  return track(
    "chase", options.chase_rooms + 1, tokens, say(WORDS.chase, chase.rooms, chase.rounds_left),
    say(chase.wounded ? WORDS.wounded : WORDS.healed), chase.setbacks && say(WORDS.setbacks, chase.setbacks),
  );
}

function decks(sizes) {
  const piles = [["search", WORDS.deckSearch], ["hint", WORDS.deckHint], ["weapon", WORDS.deckWeapon]];
  return el(".decks", piles.map(([deck, name]) => el("span.pile", el(`b.${deck}.${sizes[deck] ? "" : "empty"}`, sizes[deck]), say(name))));
}

function duel(pieces, sides) {
  const [explorer, mastermind] = sides.map((side, index) =>
    el(
      ".duellist",
      el("", pieces.name(side.agent), side.total !== null && el("b.total", side.total)),
      el("small", pieces.cardName(index ? "mastermind" : "explorer")),
      el(".minis", side.weapons.length ? side.weapons.map((weapon) => pieces.card(weapon, "mini")) : say(WORDS.unarmed)),
      side.tie_breakers && el(".minis", el("small", say(WORDS.tieBreak)), side.tie_breakers.map((weapon) => pieces.card(weapon, "mini"))),
    ),
  );
  return el(".duel", explorer, el("b.versus", say(WORDS.versus)), mastermind);
}

function dungeon(pieces, table) {
  const options = pieces.guide.options;
  if (table.duel) return duel(pieces, table.duel);
  if (table.step === "end") return null;
  return [table.chase ? pursuit(options, table.chase) : approach(options, table.round ?? 1), table.decks && decks(table.decks)];
}
