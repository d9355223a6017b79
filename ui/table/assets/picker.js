// Building a move, a click at a time. Every step that is offered leads to a legal move.
const PICKER_WORDS = {
  back: ["Back", "戻る"],
  ownWords: ["Own words, sent with your statement", "発言にひとこと添える（任意）"],
  unheard: [
    "Others hear your own words only with a statement. Pick one to go with them, or clear them first.",
    "ひとことは発言に添えた時だけ伝わります。添える発言を選ぶか、先にひとことを消してください。",
  ],
  discard: ["Clear my words and say nothing", "ひとことを消して黙る"],
  place: ["Who?", "誰？"],
  role: ["Which card?", "どのカード？"],
  second: ["And the other?", "もう1つは？"],
};
const MAX_SPEECH = 300;

const sameStep = (one, other) => JSON.stringify(one) === JSON.stringify(other);

class Picker {
  /** `choose(move, speech, unsaid)` is called at most once. Words that are still `unsaid` come back as the next `speech`. */
  constructor([prompt, choices], speech, choose) {
    Object.assign(this, { prompt, choose, speech, picked: [], warned: false });
    this.routes = choices.flatMap(([move, sentence, path, shortcuts, lastPrompt]) =>
      [path, ...shortcuts].map((steps) => ({ move, sentence, steps, lastPrompt, shortcut: steps[0][0] !== path[0][0] }))); // the same clicks in another order are listed too
    this.talks = choices.some(([move]) => move.startsWith("say "));
  }

  /** The steps that can come next, each with its route if it would finish the move. */
  get offers() {
    const { picked } = this;
    const offers = new Map();
    for (const route of this.routes.filter(({ steps }) => picked.every((step, depth) => sameStep(step, steps[depth])))) {
      const step = route.steps[picked.length];
      const key = JSON.stringify(step);
      const listed = picked.length > 0 || !route.shortcut || offers.get(key)?.listed;
      offers.set(key, { step, listed, finishes: route.steps.length === picked.length + 1 && route });
    }
    return [...offers.values()];
  }

  pick({ step, finishes }, event) {
    if (event.detail > 1 || event.repeat) return; // the rest of a double click would land on the next question
    this.warned = this.talks && finishes.move === "pass" && this.speech.trim() !== "";
    if (finishes && !this.warned) return finishes.move.startsWith("say ") ? this.choose(finishes.move, this.speech, "") : this.choose(finishes.move, "", this.speech);
    if (!finishes) this.picked.push(step);
    this.draw(this.room, this.whispers);
  }

  back() {
    this.picked.pop();
    this.draw(this.room, this.whispers);
  }

  onKey(event) {
    if (event.key === "Escape" && this.picked.length) this.back();
    const offer = /^[1-9]$/.test(event.key) && this.offers.filter(({ listed }) => listed)[event.key - 1];
    if (offer) this.pick(offer, event);
  }

  face([kind, value, picture]) {
    const { pieces } = this.room;
    if (kind === "words") return [art(picture), el("b", say(value))];
    if (kind === "place") return [isSeat(value) ? pieces.pawn(value) : art("card"), pieces.name(value)];
    return [pieces.card(value, "mini"), el("b", pieces.cardName(value))];
  }

  button(offer, index) {
    const { step, finishes } = offer;
    const sentence = finishes && this.room.pieces.plain(finishes.sentence);
    const explained = sentence && step[0] === "words" && !finishes.move.startsWith("say ");
    const preview = () => fill(this.preview, !explained && finishes && this.room.pieces.sentence(finishes.sentence));
    return el(`button.choice.${explained ? "explaining" : ""}`,
      { "data-move": finishes && finishes.move, "aria-description": sentence, onclick: (event) => this.pick(offer, event), onmouseenter: preview, onfocus: preview },
      el("span.face", index < 9 && el("kbd", { "aria-hidden": "true" }, index + 1), this.face(step)),
      explained && el("small", sentence));
  }

  /** `whispers` go above the question. */
  draw(room, whispers) {
    Object.assign(this, { room, whispers, preview: el("span.preview") });
    const { offers, picked } = this;
    const listed = offers.filter((offer) => offer.listed);
    const handlers = (kind) => new Map(offers.filter(({ step }) => step[0] === kind).map((offer) => [offer.step[1], (event) => this.pick(offer, event)]));
    const kinds = new Set(listed.map(({ step }) => step[0]));
    const places = listed.filter(({ step }) => step[0] === "place");
    const wanted = places.some(({ step }) => !isSeat(step[1])) ? "role" : places.length ? "place" : [...kinds][0];
    const own = picked.length > 0 && offers.find(({ finishes }) => finishes?.lastPrompt)?.finishes.lastPrompt;
    const next = own || PICKER_WORDS[kinds.size === 1 && wanted !== "words" && picked.some(([kind]) => kinds.has(kind)) ? "second" : wanted];
    const heading = picked.length
      ? [el("button.back", { onclick: () => this.back() }, art("previous"), say(PICKER_WORDS.back)), picked.map((step) => el("span.face.picked", this.face(step))), next && el("b", say(next))]
      : el("b", say(this.prompt));
    const speech = this.talks && el("input.own-words", {
      type: "text", maxlength: MAX_SPEECH, value: this.speech, placeholder: say(PICKER_WORDS.ownWords), "aria-label": say(PICKER_WORDS.ownWords),
      oninput: () => (this.speech = speech.value),
    });
    const warning = this.warned && el(".unheard", trouble(PICKER_WORDS.unheard),
      el("button", { id: "discard", onclick: (event) => event.detail > 1 || this.choose("pass", "", "") }, say(PICKER_WORDS.discard)));
    const question = el(".question", { role: "group", "aria-label": say(this.prompt), tabindex: -1 },
      el(".asking", heading, this.preview), el(".choices", listed.map((offer, index) => this.button(offer, index)), speech), warning);
    fill(room.tray, whispers, question);
    room.showTray();
    room.table.offer(handlers("place"));
    room.table.node.classList.toggle("hinting", !kinds.has("place"));
    room.offerHand(this.talks && picked.length ? new Map() : handlers("hand"));
    // Not a button, so that a held key plays nothing; the next Tab reaches the first choice.
    if (!document.querySelector("dialog")) question.focus({ preventScroll: true });
  }
}
