// The table: seats around the felt, and whatever lies in the middle. It draws a board, which is a view's frames added up.
const PLAN_ART = { barricade: "obstacles", search: "quick_search", execute: "rope" };

function applyFrame(board, frame) {
  for (const [place, fields] of Object.entries(frame.set)) board[place] = { ...board[place], ...fields };
}

/** The story that frames tell: each event's line, and the notes that explain it. */
const linesOf = (frames) => frames.flatMap((frame) => [frame.line ?? [], frame.notes ?? []].flat());

/** The sides of the table for seats in clockwise order, starting with the one nearest to us. */
function sidesOf(players) {
  const near = players > 7 ? 3 : 1;
  const far = players - near - 2;
  return ["near", ...(near > 1 ? ["near-left"] : []), "left", ...Array(far).fill("far"), "right", ...(near > 1 ? ["near-right"] : [])];
}

class Table {
  constructor(pieces) {
    this.pieces = pieces;
    this.places = {};
    this.offered = new Map();
    this.stage = el("h2.stage");
    this.middle = el(".middle");
    this.news = el("p.news");
    this.arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
    const sides = Object.fromEntries(["far", "left", "right", "near"].map((side) => [side, el(`.side.${side}`)]));
    const players = pieces.agents.length;
    const first = indexOf(pieces.you ?? "player_0");
    sidesOf(players).forEach((side, turn) => {
      const seat = this.place(pieces.agents[(first + turn) % players], "seat");
      seat.style.setProperty("--turn", turn);
      if (side === "near-left") sides.near.prepend(seat);
      else sides[side.split("-")[0]].append(seat);
    });
    const spares = el(".spares", pieces.spares.map((spare) => this.place(spare, "spare")));
    const centre = el(".centre", this.stage, pieces.spares.length ? spares : this.middle, this.news);
    this.node = el("section.table", { "data-players": players }, this.arrows, centre, Object.values(sides));
    new ResizeObserver(() => this.drawArrows()).observe(this.node);
  }

  place(place, kind) {
    const parts = { card: el("span.holder"), who: el("span.who"), chips: el("span.chips"), bubble: el(".said"), hand: el(".minis") };
    const plate = el(".plate", { "data-place": place }, parts.card, el("span.about", parts.who, parts.chips));
    const choose = (event) => this.offered.get(place)?.(event);
    plate.addEventListener("click", choose);
    plate.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(event);
    });
    const node = el(`.${kind}`, { "--hue": this.pieces.hue(place) }, plate, parts.hand, parts.bubble);
    this.places[place] = { node, plate, ...parts };
    return node;
  }

  /** Makes these places, and no others, clickable: a map from place to its handler. */
  offer(handlers) {
    this.offered = handlers;
    for (const [place, { plate }] of Object.entries(this.places)) {
      plate.classList.toggle("offered", handlers.has(place));
      for (const [name, value] of [["role", "button"], ["tabindex", 0]]) {
        if (handlers.has(place)) plate.setAttribute(name, value);
        else plate.removeAttribute(name);
      }
    }
  }

  /** `wolves` is the viewer's belief that each seat holds a wolf, if that is known. */
  draw(board, viewer, wolves = null) {
    const { pieces } = this;
    const table = board.table ?? {};
    this.board = board;
    patch(this.stage, table.stage, () => table.stage && say(table.stage));
    patch(this.news, table.news, () => table.news && el("span", pieces.sentence(table.news)));
    if (pieces.guide.centre === "dungeon") patch(this.middle, [table.round, table.decks, table.chase, table.duel, table.step === "end"], () => dungeon(pieces, table));
    for (const [place, parts] of Object.entries(this.places)) {
      const state = board[place] ?? {};
      const votes = Object.values(board).filter((other) => other.target === place).length;
      const wolf = isSeat(place) ? wolves?.[indexOf(place)] : null;
      const hand = viewer === "all" ? state.hand : null;
      for (const [name, on] of Object.entries({ out: state.out, winner: state.winner, active: table.active === place, viewer: viewer === place })) {
        parts.node.classList.toggle(name, Boolean(on));
      }
      patch(parts.card, [state.card, state.status], () => [pieces.card(state.card, "small"), state.status && el("b.stamp", say(state.status))]);
      patch(parts.who, [state.winner, state.card, state.out, table.leader === place, viewer], () => this.who(place, state, table, viewer));
      patch(parts.chips, [{ ...state, bubble: null }, votes, wolf], () => this.chips(state, votes, wolf));
      patch(parts.hand, [hand, state.shown], () => this.held(hand, state.shown ?? []));
      patch(parts.bubble, state.bubble, () => state.bubble && this.bubble(state.bubble));
    }
    this.drawArrows();
  }

  who(place, state, table, viewer) {
    const { pieces } = this;
    const named = state.card && el("small.named", pieces.cardName(state.card)); // on a phone, cards are too small for titles
    if (!isSeat(place)) return [pieces.name(place), DATA.replays && el("small.id", place), named];
    const player = pieces.player(place);
    const own = place === pieces.you ? WORDS.you : place === viewer && WORDS.viewed;
    const badge = (name, words) => el(`span.badge.${name}`, { title: say(words), role: "img", "aria-label": say(words) }, art(name));
    return [
      el("span.line", pieces.pawn(place), pieces.name(place), own && el("b.you", say(own)), state.winner && badge("crown", WORDS.winner), table.leader === place && !state.out && badge("flag", WORDS.leader)),
      el(`small.player.${DATA.replays ? "id" : ""}`, { title: `${place} · ${player}` }, el("bdi", DATA.replays ? `${place} · ${player}` : player)),
      named,
    ];
  }

  chips(state, votes, wolf) {
    const { pieces } = this;
    const chip = (kind, ...content) => el(`span.chip.${kind}`, ...content);
    return [
      typeof wolf === "number" && chip("meter", { "--share": wolf }, say(WORDS.wolfChance, Math.round(100 * wolf))),
      state.dealt && state.card !== state.dealt && chip("", say(WORDS.was, pieces.cardName(state.dealt))),
      state.claim && chip("", say(WORDS.claims, pieces.cardName(state.claim))),
      typeof state.count === "number" && chip("", { title: say(WORDS.inHand, state.count) }, art("card"), state.count),
      state.plan && chip("", art(PLAN_ART[state.plan]), say(WORDS[state.plan])),
      state.face_down && chip("", say(WORDS.laid)),
      state.offer && chip("hot", say(WORDS.offers, pieces.cardName(state.offer))),
      (state.marks ?? []).map((mark) => chip("known", say(mark))),
      state.target && chip("ballot", "→ ", pieces.name(state.target)),
      state.shot && chip("ballot.hot", say(WORDS.shot), pieces.name(state.shot)),
      votes > 0 && chip("hot", say(WORDS.votes, votes)),
    ];
  }

  /** Shown weapons; in the whole truth, the hidden cards too. */
  held(hand, shown) {
    return counted(hand ?? shown).map(([id, copies]) => el(`span.${shown.includes(id) ? "shown" : "unshown"}`, this.pieces.card(id, "mini", copies)));
  }

  bubble(line) {
    const { pieces } = this;
    return el(`.bubble.${line.style === "deed" ? "deed" : "words"}`, pieces.sentence(line.text), pieces.label(line), pieces.speech(line));
  }

  drawArrows() {
    const frame = this.node.getBoundingClientRect();
    this.arrows.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
    const middle = { x: frame.width / 2, y: frame.height / 2 };
    // Where a line from a place toward the middle of the table leaves its outline.
    const edge = (place) => {
      const box = this.places[place].plate.getBoundingClientRect();
      const from = { x: box.x - frame.x + box.width / 2, y: box.y - frame.y + box.height / 2 };
      const [dx, dy] = [middle.x - from.x, middle.y - from.y];
      const share = Math.min((box.width / 2 + 6) / Math.abs(dx), (box.height / 2 + 6) / Math.abs(dy), 1);
      return { x: from.x + share * dx, y: from.y + share * dy };
    };
    const votes = Object.entries(this.board ?? {}).filter(([, state]) => state.target);
    fill(this.arrows, votes.map(([place, { target }]) => {
      const [from, to] = [edge(place), edge(target)];
      const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) / 6, y: (from.y + to.y) / 2 - (to.x - from.x) / 6 };
      const turn = (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;
      return svg("g", { color: `hsl(${this.pieces.hue(place)} 75% 68%)` },
        svg("path", { d: `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}` }),
        svg("path", { class: "head", d: "M2 0l-14 -7v14z", transform: `translate(${to.x} ${to.y}) rotate(${turn})` }));
    }));
  }
}
