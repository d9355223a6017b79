// The start screen, on which the host sets a table.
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
  people: ["People", "人間の数"],
  peopleAbout: ["Each person gets a private link, and bots take the other seats.", "1人ずつ専用のリンクを配ります。残りの席はボットです。"],
  hideBots: ["Hide bots", "ボットを隠す"],
  hideAbout: ["Nobody is told which seats are bots. At the end, each person guesses.", "どの席がボットかを伏せ、最後に各自が当てます。"],
  talkAbout: ["In a lap, each player speaks once.", "1周につき、全員が1回ずつ話します。"],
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
  added: ["Your deck is kept, and topped up with: {}.", "選んだカードはそのままに、{}を足しました。"],
  removed: ["Your deck is kept, without: {}.", "選んだカードから、{}を抜きました。"],
  shelved: ["This edition has its own deck. Yours comes back if you return to {}.", "この版のカードに替えました。「{}」に戻すと、選んだカードも戻ります。"],
  openGames: ["Games in progress", "進行中のゲーム"],
  openGame: ["Table {}: {}, {} players", "卓{}：{}、{}人"],
  deal: ["Deal", "ゲーム開始"],
  invite: ["Make the links", "リンクを作る"],
  dealing: ["Setting the table…", "準備中……"],
};

const deckOf = (counts) => Object.entries(counts).flatMap(([role, copies]) => Array(copies).fill(role));

/** Clicks take effect one at a time, each on the server's answer to the one before, so none is lost and the last stands. */
class Start {
  constructor(notice) {
    Object.assign(this, { notice, queue: Promise.resolve(), waiting: 0, pressing: false, tables: [] });
    // A button that is replaced between the press and the release gets no click.
    this.onPointer = (event) => {
      this.pressing = event.type === "pointerdown" && !event.target.closest("select");
      if (!this.pressing && this.stale) setTimeout(() => this.draw());
    };
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) addEventListener(type, this.onPointer);
    this.enqueue(() => this.enter(), true);
  }

  leave() {
    this.left = true;
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) removeEventListener(type, this.onPointer);
  }

  onKey() {}

  /** The tab's own settings outlast a reload, but not a command that asks for others. */
  async enter() {
    const { opening: { language: _, ...opening }, tables } = await call("GET", "/tables");
    remembered("language", language); // or a reload in a game would take this tab for a guest's
    const usual = { seat: null, people: 1, hide_bots: false, ...opening, name: "", opponents: null, draft: null, shelf: {}, opening: JSON.stringify(opening) };
    const kept = JSON.parse(remembered("settings") ?? "{}");
    this.tables = tables.filter(({ stage }) => stage !== "finished");
    this.chosen = kept.opening === usual.opening ? kept : usual;
    const { draft } = this.chosen;
    await this.change({}).then(() => (this.chosen.draft = draft), () => this.change((this.chosen = usual)));
  }

  /** A step that the server refuses changes nothing. */
  enqueue(step, keepNotice = false) {
    if (!this.waiting++ && !keepNotice) this.notice = this.news = null;
    this.queue = this.queue.then(() => this.left || step()).catch((error) => {
      if (error.status === undefined) reportError(error);
      this.notice = (keepNotice && this.notice) || error.phrase;
    }).then(() => {
      this.waiting--;
      this.save();
      this.draw();
    });
  }

  save() {
    if (this.setUp) remembered("settings", JSON.stringify(this.chosen));
  }

  /** For what the server need not be asked about. */
  choose(changes) {
    this.enqueue(() => Object.assign(this.chosen, changes));
  }

  async change({ game = this.chosen.game, options = this.chosen.options }, refit = false) {
    const setUp = (this.setUp = await call("POST", "/set-up", { game, options, refit }));
    const { players } = setUp.guide.options;
    const { seat, people } = this.chosen;
    Object.assign(this.chosen, { game, options: setUp.options, draft: null, seat: seat < players ? seat : null, people: Math.min(people, players) });
  }

  async setGame(game) {
    const { chosen } = this;
    if (game === chosen.game) return;
    chosen.shelf[chosen.game] = { options: chosen.options, draft: chosen.draft };
    const { options = {}, draft = null } = chosen.shelf[game] ?? {};
    await this.change({ game, options });
    chosen.draft = draft;
  }

  /** The deck that the person has built, if any. */
  get ownDeck() {
    const { draft, options } = this.chosen;
    return draft ? deckOf(draft) : options.deck ?? options.fixed_deal;
  }

  async setOption(name, value) {
    const { chosen, ownDeck } = this;
    const { guide } = this.setUp;
    if (!(name in guide.options) || guide.options[name] === value) return; // the click was on a game that has been left
    const { deck, fixed_deal, ...rest } = chosen.options;
    if (name === "edition") return this.setEdition(value, rest);
    if (name === "players" && ownDeck) return this.refit({ ...rest, players: value, deck: ownDeck });
    const { draft } = chosen;
    await this.change({ options: { ...chosen.options, [name]: value } });
    chosen.draft = draft;
  }

  /** An edition has its own deck and flags. A deck that was built for one waits on the shelf. */
  async setEdition(edition, options) {
    const { chosen: { shelf, draft }, ownDeck, setUp: { guide } } = this;
    const { players } = guide.options;
    const kept = shelf[`deck ${edition}`];
    for (const flag of Object.keys(guide.flags)) delete options[flag];
    if (kept && kept.players !== players) await this.refit({ ...options, edition, deck: kept.deck });
    else await this.change({ options: { ...options, edition, ...(kept && { deck: kept.deck }) } });
    shelf[`deck ${guide.options.edition}`] = ownDeck && { deck: ownDeck, players: draft ? null : players };
    if (ownDeck && !kept) this.news = () => say(START_WORDS.shelved, say(guide.editions[guide.options.edition]));
  }

  async refit(options) {
    await this.change({ options }, true);
    const pieces = new Pieces(this.setUp.guide);
    const changes = (from, to) => counted(from).map(([id, copies]) => [id, copies - to.filter((other) => other === id).length]).filter(([, copies]) => copies > 0);
    const [added, removed] = [changes(this.ownDeck, options.deck), changes(options.deck, this.ownDeck)];
    const named = ([id, copies]) => `${pieces.guide.cards[id] ? pieces.cardName(id) : id} ×${copies}`;
    this.news = added.length + removed.length > 0 && (() => say(START_WORDS[added.length ? "added" : "removed"], [...added, ...removed].map(named).join(say([", ", "、"]))));
  }

  async addCards(id, by) {
    const { chosen, counts, setUp: { guide } } = this;
    const count = counts[id] + by;
    if (!(count >= 0 && count <= guide.cards[id].most)) return;
    if ("cards" in guide.options) return this.change({ options: { ...chosen.options, cards: { ...chosen.options.cards, [id]: count } } });
    chosen.draft = { ...counts, [id]: count };
    const { fixed_deal, ...rest } = chosen.options;
    if (guide.deck_sizes.includes(this.ownDeck.length)) await this.change({ options: { ...rest, deck: this.ownDeck } });
  }

  /** A One Night deck passes through sizes that are not allowed on its way to one that is: that is the draft. */
  get counts() {
    return this.chosen.draft ?? Object.fromEntries(Object.entries(this.setUp.guide.cards).filter(([, card]) => card.count !== null).map(([id, card]) => [id, card.count]));
  }

  /** A place in the roster for each bot. The person's own choice stands wherever it fits the table. */
  get picks() {
    const { chosen: { opponents, people }, setUp: { roster, guide, opponents: usual } } = this;
    return range(guide.options.players - people).map((seat) => {
      const own = roster.findIndex(({ name, fits }) => fits && name === (opponents?.[seat] ?? opponents?.at(-1)));
      return own < 0 ? usual[seat] : own;
    });
  }

  async deal() {
    const { game, options, seat, name, people, hide_bots, draft } = this.chosen;
    if (draft || this.notice) return; // not a table other than the one that was asked for
    const dealt = await call("POST", "/games", { game, options, people, hide_bots, opponents: this.picks, ...(!this.isShared && { seat, name }) });
    if (dealt.key) remembered("host", dealt.key);
    this.save();
    this.leave();
    location.hash = dealt.shared ? `table=${dealt.table}` : dealt.id;
  }

  get isShared() {
    return this.chosen.people > 1 || this.chosen.hide_bots;
  }

  /** A button looks pressed at once, though the server has yet to answer. */
  buttons(id, words, choices, current, choose) {
    const press = (button, value) => {
      for (const other of button.parentNode.children) other.setAttribute("aria-pressed", other === button);
      choose(value);
    };
    return el(".field", { role: "group", "aria-label": say(words) }, el("span", say(words)), el(".options", choices.map(([value, label]) =>
      el("button", { id: `${id}-${value}`, "aria-pressed": String(value === current), onclick: (event) => press(event.currentTarget, value) }, label))));
  }

  toggle(id, words, current, choose) {
    return this.buttons(id, words, [[false, say(START_WORDS.off)], [true, say(START_WORDS.on)]], current, choose);
  }

  select(id, label, choices, current, choose) {
    const options = choices.map(([value, text, disabled]) => el("option", { selected: value === current, disabled }, text));
    return el("label.field", el("span", label), el("select", { id, onchange: (event) => choose(choices[event.target.selectedIndex][0]) }, options));
  }

  numberField(name, [low, high], current, choose) {
    const choices = range(high - low + 1).map((step) => [low + step, low + step]);
    return choices.length > 9 ? this.select(name, say(START_WORDS[name]), choices, current, choose) : this.buttons(name, START_WORDS[name], choices, current, choose);
  }

  opponentFields() {
    const { picks, setUp: { roster } } = this;
    const choices = roster.map((bot, index) => [index, bot.fits ? botName(bot) : say(START_WORDS.unfit, botName(bot)), !bot.fits]);
    const kinds = [...new Set(picks)];
    const choose = (only) => (pick) => this.enqueue(() => {
      this.chosen.opponents = this.picks.map((old, seat) => roster[only === null || only === seat ? pick : old].name);
    });
    const each = el("details", { open: this.mixing, ontoggle: () => (this.mixing = each.open) }, el("summary", say(START_WORDS.mix)),
      picks.map((pick, seat) => this.select(`opponent-${seat}`, say(START_WORDS.opponent, seat + 1), choices, pick, choose(seat))));
    const mixed = kinds.length > 1;
    return [
      this.select("opponents", say(START_WORDS.opponents), mixed ? [[null, say(START_WORDS.mixed), true], ...choices] : choices, mixed ? null : picks[0], choose(null)),
      kinds.map((pick) => el("p.about-field.about-bot", mixed && el("b", botName(roster[pick]), " "), say(roster[pick].about))),
      picks.length > 1 && each,
    ];
  }

  ownFields(pieces) {
    const { chosen } = this;
    const seats = [[null, say(START_WORDS.anySeat)], ...pieces.agents.map((agent, seat) => [seat, `${pieces.nameOf(agent)} (${agent})`])];
    const rename = (event) => {
      chosen.name = event.target.value;
      this.save();
    };
    return [
      this.select("seat", say(START_WORDS.seat), seats, chosen.seat, (seat) => this.choose({ seat })),
      el("label.field", el("span", say(PLAY_WORDS.name)),
        el("input", { id: "name", type: "text", maxlength: MAX_NAME, value: chosen.name, placeholder: say(PLAY_WORDS.optional), oninput: rename })),
      this.buttons("pace", START_WORDS.pace, Object.keys(PACES).map((pace) => [pace, say(START_WORDS[pace])]), remembered("pace") ?? "quick", (pace) => remembered("pace", pace)),
    ];
  }

  deck(pieces) {
    const { counts, chosen: { draft, options } } = this;
    const { guide } = pieces;
    const size = deckOf(counts).length;
    const reset = () => this.enqueue(() => {
      const { deck, fixed_deal, cards, ...usual } = this.chosen.options;
      return this.change({ options: usual });
    });
    const stepper = (id, by, sign, words) => el("button", {
      id: `${by > 0 ? "more" : "fewer"}-${id}`, "aria-label": say(words, pieces.cardName(id)),
      disabled: counts[id] + by < 0 || counts[id] + by > guide.cards[id].most, onclick: () => this.enqueue(() => this.addCards(id, by)),
    }, sign);
    return el("section.deck",
      el("header", el("h2", say(START_WORDS.deck)),
        guide.spares > 0 && el(draft ? "span.trouble" : "span.quiet", { role: "status" }, draft ? this.wrongSize() : say(START_WORDS.deckSize, size, guide.spares)),
        (this.ownDeck || options.cards) && el("button", { id: "usual-deck", onclick: reset }, say(START_WORDS.usualDeck))),
      el(".stock", Object.entries(counts).filter(([id]) => guide.cards[id]).map(([id, count]) =>
        el(count ? "" : ".unused", pieces.card(id, "full"), el(".stepper", stepper(id, -1, "−", START_WORDS.fewer), el("b", { id: `count-${id}` }, count), stepper(id, 1, "+", START_WORDS.more))))));
  }

  wrongSize() {
    return say(START_WORDS.deckWrong, this.ownDeck.length, this.setUp.guide.deck_sizes.join(say(START_WORDS.or)));
  }

  openGames() {
    const title = (name) => say(DATA.games.find((game) => game.name === name).title);
    return this.tables.length > 0 && el("details.open-games", { open: this.tables.length < 4 }, el("summary", say(START_WORDS.openGames)),
      this.tables.map(({ table, game, players, shared, links }) =>
        el("a.button", { href: shared ? `#table=${table}` : `#${links[0].token}` }, say(START_WORDS.openGame, table, title(game), players))));
  }

  draw() {
    this.stale = this.pressing || this.waiting > 0;
    if (this.left || this.stale) return;
    const notice = trouble(this.notice);
    if (!this.setUp) return fill(app, el("main.door", this.notice && LANGUAGES.map((code, index) => el("p.trouble", { lang: code }, this.notice[index]))));
    const { chosen, setUp: { guide } } = this;
    const pieces = new Pieces(guide);
    const { id: focused, selectionStart: caret } = document.activeElement ?? {};
    const set = (name) => (value) => this.enqueue(() => this.setOption(name, value));
    const about = (words) => el("p.about-field", say(words));
    const deal = (button) => {
      button.disabled = true;
      fill(button, say(START_WORDS.dealing));
      this.enqueue(() => this.deal());
    };
    const games = DATA.games.map(({ name: game, title, emblem }) => el("button",
      { id: game, "aria-pressed": String(game === chosen.game), onclick: () => this.enqueue(() => this.setGame(game)) }, art(emblem), say(title)));
    document.body.dataset.step = "";
    fill(app, bar(pieces, () => this.draw()), el("main.start",
      el("section.form", el(".games", games), el("p.aim", say(guide.aim)),
        guide.editions && this.buttons("edition", START_WORDS.edition, Object.entries(guide.editions).map(([id, name]) => [id, say(name)]), guide.options.edition, set("edition")),
        Object.entries(guide.limits).map(([name, limits]) => [
          this.numberField(name, limits, guide.options[name], set(name)),
          name === "players" && this.news && el("p.notice", { role: "status" }, this.news()),
          name === "talk_rounds" && about(START_WORDS.talkAbout),
        ]),
        Object.entries(guide.flags ?? {}).map(([name, words]) => this.toggle(name, words, guide.options[name], set(name))),
        this.numberField("people", [1, guide.options.players], chosen.people, (people) => this.enqueue(() => (chosen.people = Math.min(people, this.setUp.guide.options.players)))),
        this.isShared && [about(START_WORDS.peopleAbout), this.toggle("hide-bots", START_WORDS.hideBots, chosen.hide_bots, (hide_bots) => this.choose({ hide_bots })), about(START_WORDS.hideAbout)],
        this.picks.length > 0 && this.opponentFields(),
        !this.isShared && this.ownFields(pieces),
        notice, chosen.draft && el("p.trouble", this.wrongSize()),
        el("button.main.big", { id: "deal", disabled: Boolean(chosen.draft), onclick: (event) => deal(event.currentTarget) }, say(START_WORDS[this.isShared ? "invite" : "deal"])),
        this.openGames()),
      this.deck(pieces)));
    const field = focused && document.getElementById(focused);
    if (field) field.focus({ preventScroll: true });
    if (field && typeof caret === "number") field.setSelectionRange(caret, caret);
  }
}
