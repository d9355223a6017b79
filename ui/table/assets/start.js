// The start screen, and which screen is shown. A game's id is in the address, so a reload comes back to it.
const START_WORDS = {
  edition: ["Edition", "版"],
  players: ["Players", "人数"],
  talk_rounds: ["Laps of talk", "議論の周回"],
  max_rounds: ["Rounds", "ラウンド数"],
  opponents: ["Opponents", "対戦相手"],
  mix: ["Choose for each", "1人ずつ選ぶ"],
  mixed: ["(mixed)", "（混合）"],
  opponent: ["Opponent {}", "相手{}"],
  unfit: ["{} (none for this table)", "{}（この設定では使えません）"],
  seat: ["Your seat", "あなたの席"],
  anySeat: ["Random", "ランダム"],
  name: ["Your name", "名前"],
  optional: ["optional", "任意"],
  pace: ["Pace", "進行"],
  quick: ["Quick", "速い"],
  relaxed: ["Relaxed", "ゆっくり"],
  deck: ["The deck", "使うカード"],
  deckSize: ["{} cards: one for each player, and {} spare(s)", "{}枚：各自に1枚と余り札{}枚"],
  deckWrong: ["{} cards, but this table needs {}", "今は{}枚です。{}枚にしてください"],
  or: [" or ", "枚か"],
  off: ["Off", "なし"],
  on: ["On", "あり"],
  usualDeck: ["Reset", "元に戻す"],
  more: ["One more: {}", "{}を増やす"],
  fewer: ["One fewer: {}", "{}を減らす"],
  deal: ["Deal", "ゲーム開始"],
  dealing: ["Setting the table…", "準備中……"],
};
const MAX_NAME = 24;

class Start {
  constructor() {
    Object.assign(this, { game: DATA.game, options: DATA.options, seat: DATA.seat, name: "", opponents: null, asked: 0 });
  }

  leave() {
    this.left = true;
  }

  onKey() {}

  enter(notice) {
    this.left = false;
    this.change({}, notice);
  }

  /** Asks the server about new options. Those that it refuses are not taken. */
  async change({ game = this.game, options = this.options }, notice = null) {
    const asked = ++this.asked;
    try {
      const setUp = await call("POST", "/set-up", { game, options });
      if (asked !== this.asked) return;
      const { players } = setUp.guide.options;
      // The person's own choice of opponents stands for as long as it fits.
      const kept = this.opponents?.every((pick) => setUp.roster[pick].fits) && range(players - 1).map((seat) => this.opponents[seat] ?? this.opponents.at(-1));
      Object.assign(this, { game, options, setUp, notice, opponents: kept || null, draft: null, seat: this.seat < players ? this.seat : null });
    } catch (error) {
      this.notice = [error.message, error.message];
    }
    if (!this.left) this.draw();
  }

  /** A new table size or edition brings its own deck. An edition's flags do not outlast it. */
  setOption(name, value) {
    const { deck, fixed_deal, ...rest } = this.options;
    if (name === "edition") for (const flag of Object.keys(this.setUp.guide.flags)) delete rest[flag];
    this.change({ options: { ...(["players", "edition"].includes(name) ? rest : this.options), [name]: value } });
  }

  setCount(id, count) {
    const { guide } = this.setUp;
    if ("cards" in guide.options) return this.setOption("cards", { ...this.options.cards, [id]: count });
    this.draft = { ...this.counts, [id]: count };
    const deck = Object.entries(this.draft).flatMap(([role, copies]) => Array(copies).fill(role));
    const { fixed_deal, ...rest } = this.options;
    this.asked++;
    if (guide.deck_sizes.includes(deck.length)) this.change({ options: { ...rest, deck } });
    else this.draw();
  }

  /** A One Night deck passes through sizes that are not allowed on its way to one that is: that is the draft. */
  get counts() {
    return this.draft ?? Object.fromEntries(Object.entries(this.setUp.guide.cards).filter(([, card]) => card.count !== null).map(([id, card]) => [id, card.count]));
  }

  async deal(button) {
    button.disabled = true;
    fill(button, say(START_WORDS.dealing));
    const { game, options, seat, name } = this;
    try {
      await deal({ game, options, seat, name, opponents: this.opponents ?? this.setUp.opponents });
    } catch (error) {
      this.notice = [error.message, error.message];
      this.draw();
    }
  }

  buttons(id, words, choices, current, choose) {
    return el(".field", { role: "group", "aria-label": say(words) }, el("span", say(words)), el(".options", choices.map(([value, label]) =>
      el("button", { id: `${id}-${value}`, "aria-pressed": String(value === current), onclick: () => choose(value) }, label))));
  }

  select(id, label, choices, current, choose) {
    const options = choices.map(([value, text, disabled]) => el("option", { selected: value === current, disabled }, text));
    return el("label.field", el("span", label), el("select", { id, onchange: (event) => choose(choices[event.target.selectedIndex][0]) }, options));
  }

  numberField(name) {
    const { limits, options } = this.setUp.guide;
    const [low, high] = limits[name];
    const choices = range(high - low + 1).map((step) => [low + step, low + step]);
    const choose = (value) => this.setOption(name, value);
    return choices.length > 9 ? this.select(name, say(START_WORDS[name]), choices, options[name], choose) : this.buttons(name, START_WORDS[name], choices, options[name], choose);
  }

  opponentFields() {
    const picks = this.opponents ?? this.setUp.opponents;
    const roster = this.setUp.roster.map(({ name, fits }, index) => [index, fits ? name : say(START_WORDS.unfit, name), !fits]);
    const mixed = new Set(picks).size > 1;
    const choose = (only) => (pick) => {
      this.opponents = picks.map((old, seat) => (only === null || only === seat ? pick : old));
      this.draw();
    };
    const each = el("details", { open: this.mixing, ontoggle: () => (this.mixing = each.open) }, el("summary", say(START_WORDS.mix)),
      picks.map((pick, seat) => this.select(`opponent-${seat}`, say(START_WORDS.opponent, seat + 1), roster, pick, choose(seat))));
    return [this.select("opponents", say(START_WORDS.opponents), mixed ? [[null, say(START_WORDS.mixed), true], ...roster] : roster, mixed ? null : picks[0], choose(null)), each];
  }

  deck(pieces) {
    const { counts, draft } = this;
    const { guide } = pieces;
    const size = Object.values(counts).reduce((sum, count) => sum + count);
    const { deck, fixed_deal, cards, ...usual } = this.options;
    const stepper = (id, by, sign, words) => el("button", {
      id: `${by > 0 ? "more" : "fewer"}-${id}`, "aria-label": say(words, pieces.cardName(id)),
      disabled: counts[id] + by < 0 || counts[id] + by > guide.cards[id].most, onclick: () => this.setCount(id, this.counts[id] + by),
    }, sign);
    return el("section.deck",
      el("header", el("h2", say(START_WORDS.deck)),
        guide.spares > 0 && el(draft ? "span.trouble" : "span.quiet", { role: "status" }, draft ? say(START_WORDS.deckWrong, size, guide.deck_sizes.join(say(START_WORDS.or))) : say(START_WORDS.deckSize, size, guide.spares)),
        (draft || deck || fixed_deal || cards) && el("button", { id: "usual-deck", onclick: () => this.change({ options: usual }) }, say(START_WORDS.usualDeck))),
      el(".stock", Object.entries(counts).map(([id, count]) =>
        el(count ? "" : ".unused", pieces.card(id, "full"), el(".stepper", stepper(id, -1, "−", START_WORDS.fewer), el("b", count), stepper(id, 1, "+", START_WORDS.more))))));
  }

  draw() {
    const notice = this.notice && el("p.trouble", { role: "alert" }, say(this.notice));
    if (!this.setUp) return fill(app, notice);
    const { guide } = this.setUp;
    const pieces = new Pieces(guide);
    const focused = document.activeElement?.id;
    const redrawing = (change) => (value) => { change(value); this.draw(); };
    const seats = [[null, say(START_WORDS.anySeat)], ...pieces.agents.map((agent, seat) => [seat, `${seat + 1}. ${pieces.nameOf(agent)}`])];
    const games = DATA.games.map(({ name: game, title, emblem }) => el("button",
      { id: game, "aria-pressed": String(game === this.game), onclick: () => this.change({ game, options: game === DATA.game ? DATA.options : {} }) },
      art(emblem), say(title)));
    document.body.dataset.step = "";
    fill(app, bar(pieces, () => this.draw()), el("main.start",
      el("section.form", el(".games", games), el("p.aim", say(guide.aim)),
        guide.editions && this.buttons("edition", START_WORDS.edition, Object.entries(guide.editions).map(([id, name]) => [id, say(name)]), guide.options.edition, (id) => this.setOption("edition", id)),
        Object.keys(guide.limits).map((name) => this.numberField(name)),
        Object.entries(guide.flags ?? {}).map(([name, words]) =>
          this.buttons(name, words, [[false, say(START_WORDS.off)], [true, say(START_WORDS.on)]], guide.options[name], (value) => this.setOption(name, value))),
        this.opponentFields(),
        this.select("seat", say(START_WORDS.seat), seats, this.seat, (seat) => (this.seat = seat)),
        el("label.field", el("span", say(START_WORDS.name)),
          el("input", { id: "name", type: "text", maxlength: MAX_NAME, value: this.name, placeholder: say(START_WORDS.optional), oninput: (event) => (this.name = event.target.value) })),
        this.buttons("pace", START_WORDS.pace, Object.keys(PACES).map((pace) => [pace, say(START_WORDS[pace])]), remembered("pace") ?? "quick", redrawing((pace) => remembered("pace", pace))),
        notice,
        el("button.main", { id: "deal", disabled: Boolean(this.draft), onclick: (event) => this.deal(event.currentTarget) }, say(START_WORDS.deal))),
      this.deck(pieces)));
    if (focused) document.getElementById(focused)?.focus();
  }
}

const start = new Start();
let screen = null;

function route(notice = null) {
  screen?.leave();
  screen = location.hash.length > 1 ? new Match(location.hash.slice(1)) : start;
  if (screen === start) start.enter(notice);
}

function toStart(notice) {
  history.replaceState(null, "", location.pathname);
  route(notice);
}

async function deal(table) {
  const { id } = await call("POST", "/games", table);
  remembered("table", JSON.stringify(table));
  location.hash = id;
}

addEventListener("hashchange", () => route());
document.addEventListener("keydown", (event) => isGameKey(event) && screen.onKey(event));
route();
