// The panel beside the table: the log, the reveal and the listeners' beliefs.
function told(pieces, line) {
  if (line.style === "heading") return el("li.heading", pieces.sentence(line.text));
  const spoken = line.style === "say" || line.speech;
  const lead = line.style === "say" ? pieces.pawn(line.agent) : line.style === "secret" && el("span.hush", { title: say(WORDS.secret) }, art("eye"));
  return el(
    `li.${line.style}.${spoken ? "spoken" : ""}.${line.label ?? ""}`, lead,
    el("span", line.style === "say" && el("span.speaker", pieces.name(line.agent), say([": ", "："])), pieces.sentence(line.text), pieces.label(line), pieces.speech(line), pieces.truth(line)),
  );
}

const FATEFUL = ["role", "bound", "strike", "rescue", "locked", "died", "left_behind", "exposed", "showdown"];
const isFalse = (line) => line.label === "lie" || line.label === "mistake";
const isDeed = (line) => line.style === "secret" && !["gain", "role"].includes(line.kind);

/** Under each round's heading: what was done unseen, who changed sides, who died and how, and what was falsely said. */
function byRound(pieces, lines) {
  const rounds = [];
  for (const line of lines) {
    if (line.kind === "round") rounds.push({ heading: line.text, lines: [] });
    else if (isDeed(line) || isFalse(line) || FATEFUL.includes(line.kind)) {
      rounds.at(-1)?.lines.push(line.style === "heading" ? { ...line, style: "drama" } : line);
    }
  }
  return rounds.map(({ heading, lines: some }) => el("section.round", el("h3", say(heading)),
    some.length ? el("ol.lines", some.map((line) => told(pieces, line))) : el("p.quiet", say(WORDS.nothingHidden))));
}

/** How each person's guess went. A seat that changed hands was both, so it is not counted. */
function guessesOf(pieces, guesses) {
  const rows = Object.entries(guesses).map(([guesser, bots]) => {
    const judged = pieces.agents.filter((agent, seat) => agent !== guesser && !pieces.seats[seat].stand_in);
    const right = judged.filter((agent) => bots.includes(agent) === (pieces.seats[indexOf(agent)].agent !== "person"));
    const named = bots.flatMap((agent, index) => [index > 0 && say([", ", "、"]), pieces.name(agent)]);
    return el("li", { "data-guesser": guesser }, pieces.pawn(guesser),
      el("span", pieces.name(guesser), say([": ", "："]), say(WORDS.guessedRight, right.length, judged.length), bots.length ? named : say(WORDS.nobody)));
  });
  return rows.length > 0 && el("section.guesses", el("h3", say(WORDS.guessesHeading)), el("ol.lines", rows));
}

/** Each seat's cards, with what it did unseen and its lies; in a long game those go by round. `frames` are the whole truth's. */
function reveal(pieces, frames, guesses) {
  const board = {};
  frames.forEach((frame) => applyFrame(board, frame));
  const lines = linesOf(frames);
  const { rounds } = pieces.guide;
  const cards = ({ dealt, card }) => el(".fate", dealt !== card && [pieces.card(dealt, "small"), "↓"], pieces.card(card, "small"));
  const list = (some) => el("ol.lines", some.map((line) => told(pieces, line)));
  const seats = pieces.agents.map((agent) => {
    const own = lines.filter((line) => line.agent === agent || line.agents?.includes(agent));
    const deeds = own.filter((line) => isDeed(line) || ["shoot", "hold_fire"].includes(line.kind));
    const lies = own.filter(isFalse);
    const { hand, winner } = board[agent];
    const tally = ["lie", "mistake"].map((label) => lies.filter((line) => line.label === label).length);
    return el("article", { "data-reveal": agent }, cards(board[agent]), el("",
      el("h3", pieces.pawn(agent), pieces.name(agent), el("small.quiet", el("bdi", pieces.player(agent))), winner && el("span.won", art("crown"), say(WORDS.winner))),
      hand && el(".minis", counted(hand).map(([id, copies]) => pieces.card(id, "mini", copies))),
      rounds ? el("p.quiet", say(WORDS.falsehoods, ...tally)) : [list(deeds), list(lies), !deeds.length && !lies.length && el("p.quiet", say(WORDS.nothingHidden))],
    ));
  });
  return [
    guessesOf(pieces, guesses),
    el(".key", ["lie", "mistake"].map((label) => el("p", el(`b.term.${label}`, say(WORDS[label])), " ", say(WORDS[`${label}Means`])))),
    seats,
    pieces.spares.length > 0 && el("article.unseated", el("h3", say(WORDS.spares)), pieces.spares.map((spare) => cards(board[spare]))),
    rounds && byRound(pieces, lines),
  ];
}

/** A row for each listener and a column for each seat, with the change since `before`. */
function beliefGrid(pieces, listeners, now, before, { model, error }) {
  const cell = (listener, seat) => {
    const percent = Math.round(100 * now[listener][seat]);
    const change = before ? percent - Math.round(100 * before[listener][seat]) : 0;
    return el(`td.${percent > 55 ? "likely" : ""}`, { "--share": now[listener][seat] }, percent, Math.abs(change) > 1 && el("small", change > 0 ? "▲" : "▼", Math.abs(change)));
  };
  const heading = (listener) => (listener === "public" ? say(WORDS.public) : pieces.name(listener));
  return [
    el("h3", say(WORDS.beliefs)),
    el("table",
      el("tr", el("td"), pieces.agents.map((agent) => el("th", { scope: "col" }, pieces.name(agent)))),
      listeners.map((listener) => el("tr", el("th", { scope: "row" }, heading(listener)), range(pieces.agents.length).map((seat) => cell(listener, seat)))),
    ),
    el("p.quiet", say(WORDS.beliefsAbout, model), error > 0 && say(WORDS.beliefsSampled, Math.ceil(100 * error))),
  ];
}

class Story {
  constructor(pieces) {
    this.pieces = pieces;
    this.lines = [];
    this.tab = "story";
    this.tabs = el(".tabs");
    this.beliefs = el(".beliefs");
    this.log = el("ol.lines");
    this.revealed = el(".revealed");
    this.page = el(".page", { tabindex: 0 }, el("", { role: "log" }, this.log), this.revealed);
    this.node = el("aside.story", this.beliefs, this.tabs, this.page);
    this.show("story");
    new ResizeObserver(() => this.toLatest()).observe(this.page);
  }

  toLatest() {
    if (this.tab !== "reveal") this.page.scrollTop = this.page.scrollHeight;
  }

  /** Offers the reveal, from the whole truth's frames. */
  finish(frames, guesses) {
    fill(this.revealed, reveal(this.pieces, frames, guesses));
    this.finished = true;
    this.show(this.tab);
  }

  show(tab) {
    const focused = this.tabs.contains(document.activeElement);
    this.tab = this.node.dataset.tab = tab;
    const names = ["story", "talk", "secrets", ...(this.finished ? ["reveal"] : [])];
    fill(this.tabs, names.map((name) =>
      el("button", { "data-tab": name, "aria-pressed": String(name === tab), onclick: () => this.show(name) }, say(WORDS[name]))));
    if (focused) this.tabs.querySelector("[aria-pressed=true]").focus();
    this.page.scrollTop = tab === "reveal" ? 0 : this.page.scrollHeight;
  }

  /** Keeps the lines that are already there, so that the log only grows or shrinks at its end. */
  draw(lines) {
    let same = 0;
    while (same < lines.length && lines[same] === this.lines[same]) same++;
    if (same === lines.length && same === this.lines.length) return;
    while (this.log.children.length > same) this.log.lastChild.remove();
    this.log.append(...lines.slice(same).map((line) => told(this.pieces, line)));
    this.lines = [...lines];
    this.toLatest();
  }
}
