// The whole screen of one game: the bar, the table, the story, and the dock with the viewer's cards and the controls.
const app = document.getElementById("app");

function sheet(kind, ...content) {
  const dialog = el(`dialog.sheet.${kind}`, { onclose: () => dialog.remove() }, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function showRules(pieces) {
  const { guide } = pieces;
  const inPlay = Object.entries(guide.cards).filter(([, card]) => card.count !== 0);
  const dialog = sheet("rules",
    el("header", el("h2", say(guide.title)), el("button", { onclick: () => dialog.close() }, say(WORDS.close))),
    el("p.aim", say(guide.aim)),
    guide.rules.map((rule) => el("p", say(rule))),
    el("h3", say(WORDS.howToPlay)),
    el("dl", Object.values(guide.steps).map(([name, text]) => [el("dt", say(name)), el("dd", say(text))])),
    el("h3", say(WORDS.cards)),
    el(".gallery", inPlay.map(([id, card]) => pieces.explained(id, card.count > 1 && el("span.quiet", `×${card.count}`)))),
    el("p.quiet", say(WORDS.keys)),
    el("p.quiet", say(WORDS.ids)),
  );
  dialog.addEventListener("click", (event) => event.clientX && event.target === dialog && !within(dialog, event) && dialog.close());
}

function within(node, { clientX: x, clientY: y }) {
  const box = node.getBoundingClientRect();
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/** Whether a key press is meant for the game, and not for a text field, a dialog or the browser. */
function isGameKey(event) {
  const typing = event.target.matches("input[type=text], input[type=number], select");
  return !(typing || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog"));
}

/** The top bar. `redraw` rebuilds the screen after a change of language. */
function bar(pieces, redraw, middle, ...buttons) {
  const switchLanguage = () => {
    language = remembered("language", language === "en" ? "ja" : "en");
    redraw();
    document.getElementById("language").focus();
  };
  document.title = say(pieces.guide.title);
  document.documentElement.lang = language;
  document.body.dataset.game = pieces.guide.game;
  return el("header.bar",
    el("h1", art(pieces.guide.emblem), say(pieces.guide.title)),
    middle,
    el("nav", buttons,
      el("button", { id: "rules", onclick: () => showRules(pieces) }, say(WORDS.rules)),
      el("button", { id: "language", lang: language === "en" ? "ja" : "en", onclick: switchLanguage }, say(WORDS.otherLanguage))),
  );
}

class Room {
  constructor(pieces, redraw, ...buttons) {
    this.pieces = pieces;
    this.table = new Table(pieces);
    this.story = new Story(pieces);
    this.steps = el("ol.steps");
    this.hint = el("details.step-hint", { open: remembered("hints") !== "false" && !DATA.replays, ontoggle: () => DATA.replays || remembered("hints", this.hint.open) });
    this.own = el(".own-cards");
    this.tray = el(".tray");
    this.dock = el("section.dock", this.own, this.tray);
    this.node = el(".room", bar(pieces, redraw, this.steps, buttons), el("main", this.hint, this.table.node), this.dock, this.story.node);
    fill(app, this.node);
    scrollTo(0, 0);
  }

  draw(board, lines, viewer, wolves) {
    const { pieces } = this;
    const step = board.table?.step;
    document.body.dataset.step = step ?? "";
    patch(this.steps, step, () =>
      Object.entries(pieces.guide.steps).map(([id, [name, text]]) => el("li", { "aria-current": id === step && "step", title: say(text) }, say(name))));
    const [name, text] = (step !== "end" && pieces.guide.steps[step]) || [];
    this.hint.hidden = !name;
    patch(this.hint, step, () => name && [el("summary", say(WORDS.now, say(name))), el("p", say(text))]);
    this.table.draw(board, viewer, wolves);
    this.story.draw(lines);
    const { card, dealt, drawn, hand, shown, gone } = board[viewer] ?? {};
    const swappedUnseen = () => dealt && pieces.explained(dealt, null, WORDS.givenAway);
    patch(this.own, [card, dealt, hand, shown, gone, step === "end"], () =>
      (card ? this.ownCards(card, gone ? [] : hand, step === "end", card !== dealt && card !== drawn) : swappedUnseen()));
  }

  /** On a phone the dock may scroll, and what is asked is at its end. */
  showTray() {
    this.dock.scrollTop = this.dock.scrollHeight;
    for (const whispers of this.tray.querySelectorAll(".whispers")) whispers.scrollTop = whispers.scrollHeight;
  }

  ownCards(card, hand, over, received) {
    const { pieces } = this;
    if (!pieces.guide.hands && received) return pieces.explained(card, el("p.caution", say(WORDS.received)), pieces.guide.cards[card].held);
    if (!pieces.guide.hands) return pieces.explained(card, !over && el("p.quiet", say(WORDS.lastSeen)));
    const held = counted(hand ?? []).map(([id, copies]) => el("button.held", { "data-hand": id, disabled: true }, pieces.card(id, "full", copies)));
    return el(".hand", el("span.role", pieces.card(card, "full")), held.length ? held : el("p.quiet", say(WORDS.noCards)));
  }

  /** Makes these held cards, and no others, clickable: a map from card to its handler. */
  offerHand(handlers) {
    for (const button of this.own.querySelectorAll("[data-hand]")) {
      button.onclick = handlers.get(button.dataset.hand) ?? null;
      button.disabled = !button.onclick;
    }
  }
}
