// A game in progress: fetches frames, shows them one at a time, and asks for the person's moves.
const PLAY_WORDS = {
  newGame: ["New game", "新しいゲーム"],
  leave: ["Leave this game? It cannot be resumed.", "このゲームをやめますか？再開はできません。"],
  stay: ["Keep playing", "続ける"],
  waiting: ["The others are playing…", "他のプレイヤーの番です……"],
  skip: ["Skip ahead", "早送り"],
  retry: ["Try again", "もう一度"],
  unreachable: ["The server does not answer. Is hiddenroles play still running?", "サーバーが応答しません。hiddenroles play は動いていますか？"],
  gone: ["That game is no longer open.", "そのゲームはもう開いていません。"],
  won: ["You win!", "あなたの勝ち！"],
  lost: ["You lose.", "あなたの負け"],
  drew: ["Nobody wins.", "勝者なし"],
  again: ["Play again", "もう一局"],
  saveRecord: ["Save record", "記録を保存"],
  saveReplay: ["Save replay", "リプレイを保存"],
};
const PACES = { quick: 140, relaxed: 800 }; // milliseconds between two lines of the story
const MOST_WHISPERS = 2;

async function call(method, path, body) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { method, ...content }).catch(() => Promise.reject(new Error(say(PLAY_WORDS.unreachable))));
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

class Match {
  constructor(id) {
    this.path = `/games/${encodeURIComponent(id)}`;
    this.load();
  }

  leave() {
    this.left = true;
    this.review?.leave();
  }

  onKey(event) {
    if (this.picker) this.picker.onKey(event);
    else if (event.key === "Escape") this.skipping = true;
  }

  /** Runs a step that talks to the server. A conflict means that another tab has moved, so catch up with it. */
  async attempt(step) {
    try {
      await step();
    } catch (error) {
      if (this.left) return;
      if (error.status === 409) return this.load();
      if (error.status === 404 || !this.room) return toStart(error.status === 404 ? PLAY_WORDS.gone : PLAY_WORDS.unreachable);
      fill(this.room.tray, el("p.trouble", { role: "alert" }, error.message), el("", el("button.main", { id: "retry", onclick: () => this.load() }, say(PLAY_WORDS.retry))));
    }
  }

  load() {
    return this.attempt(async () => {
      const { guide, seats, you, ...position } = await call("GET", this.path);
      if (this.left) return;
      this.review?.leave();
      Object.assign(this, { pieces: new Pieces(guide, seats, you), board: {}, lines: [], seen: 0, decided: position.turn ? Infinity : 0, picker: null, review: null });
      this.skipping = position.frames.length > 0;
      this.open();
      await this.follow(position);
    });
  }

  open() {
    const { pieces } = this;
    const newGame = el("button", { id: "new-game", onclick: () => this.askToLeave() }, say(PLAY_WORDS.newGame));
    this.room = new Room(pieces, () => this.open(), newGame);
    if (this.review) return this.review.enter(this.room, this.verdict());
    this.room.draw(this.board, this.lines, pieces.you);
    this.drawTray();
  }

  drawTray() {
    const { room, pieces } = this;
    const secrets = this.lines.slice(this.decided).filter((line) => line.style === "secret" && !["dealt", "role", "secret_move"].includes(line.kind));
    if (this.picker) return this.picker.draw(room, el(".whispers", secrets.slice(-MOST_WHISPERS).map((line) => el("span", art("eye"), el("span", pieces.sentence(line.text))))));
    room.table.offer(new Map());
    room.offerHand(new Map());
    fill(room.tray, el(".waiting", say(PLAY_WORDS.waiting), el("button", { id: "skip", onclick: () => (this.skipping = true) }, art("last"), say(PLAY_WORDS.skip))));
  }

  /** Shows a position, and then those after it, until the person has a move or the game is over. */
  async follow(position) {
    for (;;) {
      await this.show(position.frames);
      if (this.left) return;
      if (position.question || position.over) break;
      position = await call("POST", `${this.path}/advance`, { seen: this.seen });
    }
    this.skipping = false;
    if (position.over) return this.finish();
    this.picker = new Picker(position.question, (move, speech) => this.send({ turn: position.turn, move, speech }));
    this.drawTray();
  }

  async show(frames) {
    const pace = PACES[remembered("pace")] ?? PACES.quick;
    for (const frame of frames) {
      const wait = this.shownAt + pace - performance.now();
      if (frame.line && !this.skipping && wait > 0) await new Promise((resume) => setTimeout(resume, wait));
      if (this.left) return;
      applyFrame(this.board, frame);
      this.seen++;
      if (!frame.line) continue;
      this.lines.push(frame.line);
      // The answer to the person's own move follows it at once.
      if (frame.line.agent !== this.pieces.you) this.shownAt = performance.now();
      if (!this.skipping) this.room.draw(this.board, this.lines, this.pieces.you);
    }
    this.room.draw(this.board, this.lines, this.pieces.you);
  }

  send(move) {
    Object.assign(this, { picker: null, decided: this.lines.length, shownAt: -Infinity });
    this.drawTray();
    this.attempt(async () => this.follow(await call("POST", `${this.path}/move`, { ...move, seen: this.seen })));
  }

  async finish() {
    const replay = await call("GET", `${this.path}/review`);
    if (this.left) return;
    this.review = new Review(replay);
    this.review.at = Infinity;
    this.open();
    this.room.story.show("reveal");
  }

  verdict() {
    const winners = this.pieces.agents.filter((agent) => this.board[agent]?.winner);
    const outcome = winners.includes(this.pieces.you) ? "won" : winners.length ? "lost" : "drew";
    const link = (id, query, words) => el("a.button", { id, href: `${this.path}/${id}${query}`, download: true }, say(words));
    const again = () => (remembered("table") ? this.attempt(() => deal(JSON.parse(remembered("table")))) : toStart());
    return el(".verdict", { "data-outcome": outcome }, el("h2", { role: "status" }, say(PLAY_WORDS[outcome])),
      el("button.main", { id: "again", onclick: (event) => event.detail > 1 || again() }, say(PLAY_WORDS.again)),
      link("record", "", PLAY_WORDS.saveRecord), link("replay", `?language=${language}`, PLAY_WORDS.saveReplay));
  }

  askToLeave() {
    if (this.review) return toStart();
    const leave = () => {
      dialog.close();
      call("DELETE", this.path).catch(() => {}); // if the server is gone, so is the game
      toStart();
    };
    const dialog = sheet("leaving", el("p", say(PLAY_WORDS.leave)),
      el("footer", el("button", { onclick: () => dialog.close() }, say(PLAY_WORDS.stay)), el("button.main", { id: "leave", onclick: leave }, say(PLAY_WORDS.newGame))));
  }
}
