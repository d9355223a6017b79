// A seat's page: sits the person down, fetches frames, shows them one at a time, and asks for moves and guesses.
const PLAY_WORDS = {
  newGame: ["New game", "新しいゲーム"],
  leave: ["Leave this game? It cannot be resumed.", "このゲームをやめますか？再開はできません。"],
  stay: ["Keep playing", "続ける"],
  invited: ["This link is your seat. Keep it to yourself, and open it again if you lose the page.", "このリンクがあなたの席です。人に見せないでください。ページを閉じても、同じリンクで戻れます。"],
  timed: ["Your moves, your words and the time that you take go into the game's record.", "指した手、発言、考えた時間は、ゲームの記録に残ります。"],
  disguised: [
    "Some seats may be bots. Everyone goes by a nickname until the end, when you will guess which.",
    "ボットの席があるかもしれません。終わるまで全員があだ名で呼ばれ、最後にどの席がボットかを当てます。",
  ],
  name: ["Your name", "名前"],
  optional: ["optional", "任意"],
  nameTaken: ["Somebody at this table has that name. Choose another.", "その名前はこの卓の人が使っています。別の名前にしてください。"],
  join: ["Take your seat", "席につく"],
  gathering: ["You are seated. The game begins when everyone is. Meanwhile, you can read the rules.", "席につきました。全員がそろうと始まります。それまでルールをどうぞ。"],
  waiting: ["The others are playing…", "他のプレイヤーの番です……"],
  waitingFor: ["Waiting for ", "待っています："],
  night: ["The night goes on…", "夜が続いています……"],
  standIn: ["The host has handed your seat to a bot. You can still watch.", "ホストがこの席をボットに引き継ぎました。観戦はできます。"],
  skip: ["Skip ahead", "早送り"],
  nextRound: ["Watch the next round", "次のラウンドを見る"],
  retry: ["Try again", "もう一度"],
  guess: ["The game is over. Which seats were bots? Pick any number of them, or none.", "ゲーム終了。ボットだったと思う席をすべて選んでください（0人でも可）。"],
  sendGuess: ["That is my guess", "これで決定"],
  guessed: ["Everything is revealed once everyone has guessed.", "全員の予想がそろったら種明かしです。"],
  revealing: ["The game is over. Preparing the reveal…", "ゲーム終了。種明かしを準備しています……"],
  won: ["You win!", "あなたの勝ち！"],
  lost: ["You lose.", "あなたの負け"],
  drew: ["Nobody wins.", "勝者なし"],
  yours: ["Your card was the {} ({}).", "あなたのカードは{}（{}）でした。"],
  yoursChanged: ["You began as the {}, but the last card counts: the {} ({}).", "最初は{}でしたが、勝敗は最後のカードの{}（{}）で決まります。"],
  again: ["Play again", "もう一局"],
  next: ["Join the next game", "次のゲームへ"],
  hostDeals: ["If the host deals again, you can join from here.", "ホストが次のゲームを始めたら、ここから参加できます。"],
  saveRecord: ["Save record", "記録を保存"],
  saveReplay: ["Save replay", "リプレイを保存"],
};
const MAX_NAME = 24;
const PACES = { quick: 140, relaxed: 800 }; // milliseconds between two lines of the story
const POLL = 400; // milliseconds between two requests for what others have done
const RECENT_LINES = 3;

class Match {
  constructor(token) {
    this.path = `/games/${encodeURIComponent(token)}`;
    this.run = 0; // each load begins a run, and ends the one before
    this.load();
  }

  leave() {
    this.run++;
    this.wake?.();
    this.review?.leave();
  }

  onKey(event) {
    if (this.picker) this.picker.onKey(event);
    else if (event.key === "Escape") this.skip();
  }

  skip() {
    this.skipping = true;
    this.wake?.();
  }

  /** Waits for the person, or at most that long. */
  rest(milliseconds) {
    return new Promise((wake) => {
      this.wake = wake;
      if (milliseconds) setTimeout(wake, milliseconds);
    });
  }

  /** A conflict means that another tab has moved, so catch up with it. */
  async load() {
    this.leave();
    const { run } = this;
    const live = () => run === this.run;
    try {
      const { guide, you, name, hosting, shared, hide_bots: hidden, ...position } = await insist(live, "GET", this.path);
      if (!live()) return;
      Object.assign(this, { guide, you, hosting, shared, hidden, name: this.name ?? name, board: {}, lines: [], seen: 0, answered: -1 });
      Object.assign(this, { picker: null, review: null, room: null, outbox: null, position: {}, held: false, failure: null });
      this.decided = Number(remembered(`decided ${this.path}`) ?? 0);
      this.skipping = position.turn > 0 || position.frames.length > 0;
      await this.follow(position, live);
    } catch (error) {
      if (!live() || (this.review && error.status)) return; // a finished game has all that it needs
      if (error.status === undefined) throw error;
      if (error.status === 409) return this.load();
      if (error.status === 404 || !this.room) return toStart(error.phrase);
      Object.assign(this, { failure: error.phrase, picker: null });
      this.drawTray();
    }
  }

  /** One request at a time, so that frames come in order: a move if there is one, and otherwise what is new. */
  async follow(position, live) {
    for (let first = true; ; first = false) {
      await this.take(position, live);
      if (!live() || (this.review && (!this.shared || position.next))) return;
      const quiet = !first && !position.frames.length;
      if (!this.outbox && this.picker && !this.shared) await this.rest();
      else if (!this.outbox && quiet) await this.rest(this.review ? 3 * POLL : POLL);
      if (!live()) return;
      const [route, body] = this.outbox ?? ["advance"];
      this.outbox = null;
      if (route === "guess") await insist(live, "POST", `${this.path}/guess`, body);
      const request = route === "move" ? ["move", body] : ["advance", {}];
      position = await insist(() => live() && !this.review, "POST", `${this.path}/${request[0]}`, { ...request[1], seen: this.seen }).catch((error) => {
        if (!this.review || error.status) throw error;
        return { ...position, frames: [] };
      });
      if (!live()) return;
    }
  }

  async take(position, live) {
    const before = this.position;
    const changed = (...fields) => fields.some((field) => JSON.stringify(position[field]) !== JSON.stringify(before[field]));
    const seated = !["joining", "gathering"].includes(position.stage);
    this.position = position;
    if (changed("seats")) this.pieces = new Pieces(this.guide, position.seats, this.you);
    if (!seated) return changed("stage") && this.open();
    if (this.picker && (position.turn !== before.turn || !position.question)) this.picker = null; // another tab, or a bot, has the move
    if (!this.room || changed("seats") || (this.review && changed("next"))) this.open();
    await this.show(position.frames, live);
    if (!live()) return;
    if (position.stage === "finished") return this.review || this.finish(live);
    const asked = position.question && position.turn > this.answered && !this.picker;
    if (asked) this.ask(position);
    if (asked || this.shared) this.skipping = false;
    if (asked || position.frames.length || !this.picker) this.drawTray();
  }

  /** The clock starts when the question is on the screen, and a reload does not start it again. */
  ask({ question, turn }) {
    const key = `asked ${this.path}`;
    const [earlier, since] = JSON.parse(remembered(key) ?? "[]");
    const began = earlier === turn ? since : Date.now();
    remembered(key, JSON.stringify([turn, began]));
    this.picker = new Picker(question, this.unsaid ?? "", (move, speech, unsaid) => {
      Object.assign(this, { picker: null, unsaid, answered: turn, decided: this.lines.length, shownAt: -Infinity });
      remembered(`decided ${this.path}`, this.decided);
      this.send("move", { turn, move, speech, seconds: Math.max(0, Date.now() - began) / 1000 });
    });
  }

  send(route, body) {
    this.outbox = [route, body];
    this.drawTray();
    this.wake?.();
  }

  async show(frames, live) {
    const { you } = this;
    const draw = () => this.room.draw(this.board, this.lines, you);
    for (const frame of frames) {
      const following = this.board[you]?.gone && !this.shared; // with no moves to make, the game would rush by
      if (following && frame.line?.kind === "round" && !this.skipping) await this.holdOn();
      const pace = PACES[following ? "relaxed" : remembered("pace")] ?? PACES.quick;
      const wait = this.shownAt + pace - performance.now();
      if (frame.line && !this.skipping && wait > 0) await this.rest(wait);
      if (!live()) return;
      applyFrame(this.board, frame);
      this.seen++;
      this.lines.push(...linesOf([frame]));
      if (!frame.line) continue;
      // The answer to the person's own move follows it at once.
      if (frame.line.agent !== you) this.shownAt = performance.now();
      if (this.skipping) continue;
      draw();
      if (!this.picker) this.drawTray(true);
    }
    if (frames.length) draw();
  }

  async holdOn() {
    this.held = true;
    this.drawTray(true);
    await this.rest();
    this.held = false;
  }

  open() {
    const { pieces, position } = this;
    if (["joining", "gathering"].includes(position.stage)) return this.drawDoor();
    const own = !this.shared && this.hosting;
    this.room = new Room(pieces, () => this.open(), own && el("button", { id: "new-game", onclick: () => this.askToLeave() }, say(PLAY_WORDS.newGame)));
    if (this.review) return this.review.enter(this.room, this.verdict());
    this.room.draw(this.board, this.lines, this.you);
    this.drawTray();
  }

  drawDoor(notice = null) {
    const join = async (event) => {
      event.preventDefault();
      try {
        await call("POST", `${this.path}/join`, { name: this.name });
        this.load();
      } catch (error) {
        this.drawDoor(error.status === 409 ? PLAY_WORDS.nameTaken : error.phrase);
      }
    };
    const name = el("input", {
      id: "name", type: "text", maxlength: MAX_NAME, value: this.name, placeholder: say(PLAY_WORDS.optional), oninput: () => (this.name = name.value),
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && join(event),
    });
    const form = [el("label.field", el("span", say(PLAY_WORDS.name)), name), trouble(notice), el("button.main.big", { id: "join", onclick: join }, say(PLAY_WORDS.join))];
    fill(app, bar(this.pieces, () => this.drawDoor(notice)), el("main.door", el("section.form",
      el("p.aim", say(this.guide.aim)), el("p", say(PLAY_WORDS.invited)), this.hidden && el("p", say(PLAY_WORDS.disguised)), el("p.quiet", say(PLAY_WORDS.timed)),
      this.position.stage === "joining" ? form : el("p.gathering", { role: "status" }, say(PLAY_WORDS.gathering)))));
  }

  /** What only this seat knows: the whole night, or in a game of rounds all since this one or the last move began. */
  whispers() {
    const { lines, pieces } = this;
    const since = this.guide.rounds ? Math.min(this.decided, lines.findLastIndex((line) => line.kind === "round")) : 0;
    const opening = lines.slice(0, Math.max(0, lines.findIndex((line) => line.kind === "round")));
    const isOnShow = (line) => ["dealt", "role", "secret_move"].includes(line.kind) || (line.kind === "gain" && opening.includes(line));
    const known = lines.slice(Math.max(0, since)).filter((line) => line.own || (line.style === "secret" && !isOnShow(line)));
    return el(".whispers", known.map((line) => el("span", art("eye"), el("span", pieces.sentence(line.text)))));
  }

  /** `telling` is true while lines are still to come. */
  drawTray(telling = false) {
    const { room, position, pieces } = this;
    const notice = this.board[this.you]?.notice;
    const above = () => [notice && el("p.notice", say(notice)), this.whispers()];
    document.title = `${this.picker ? "● " : ""}${say(this.guide.title)}`;
    if (this.picker) {
      room.tray.shownKey = null;
      return this.picker.draw(room, above());
    }
    room.table.offer(new Map());
    room.offerHand(new Map());
    const stage = telling ? "playing" : position.stage === "guessing" && this.guessSent ? "guessed" : position.stage;
    const others = telling ? [] : position.waiting_for.filter((agent) => agent !== this.you);
    patch(room.tray, [stage, others, this.lines.length, this.held, this.failure, position.stand_in, telling && this.shared], () => {
      if (this.failure) return [trouble(this.failure), el("", el("button.main", { id: "retry", onclick: () => this.load() }, say(PLAY_WORDS.retry)))];
      if (stage === "guessing") return this.guessForm();
      const words = stage === "finished" ? "revealing" : stage === "guessed" ? "guessed" : position.stand_in ? "standIn" : this.board.table?.step === "night" ? "night" : "waiting";
      const names = others.flatMap((agent, index) => [index > 0 && say([", ", "、"]), pieces.name(agent)]);
      const recent = this.lines.filter((line) => line.style !== "secret").slice(-RECENT_LINES);
      return [
        this.board[this.you]?.gone ? [el("p.notice", say(notice ?? PLAY_WORDS.waiting)), el("ol.lines.recent", recent.map((line) => told(pieces, line)))] : above(),
        el(".waiting",
          this.held ? el("button.main", { id: "next-round", onclick: () => this.wake() }, say(PLAY_WORDS.nextRound))
            : el("span", { role: "status" }, others.length && words === "waiting" ? [say(PLAY_WORDS.waitingFor), names] : say(PLAY_WORDS[words])),
          (telling || (!this.shared && stage === "playing")) && el("button", { id: "skip", onclick: () => this.skip() }, art("last"), say(PLAY_WORDS.skip))),
      ];
    });
  }

  guessForm() {
    const { pieces } = this;
    const bots = (this.suspects ??= new Set());
    const toggle = (agent) => el("button.choice", {
      "data-guess": agent, "aria-pressed": String(bots.has(agent)),
      onclick: ({ currentTarget }) => currentTarget.setAttribute("aria-pressed", !bots.delete(agent) && Boolean(bots.add(agent))),
    }, el("span.face", pieces.pawn(agent), pieces.name(agent)));
    const send = () => {
      this.guessSent = true;
      this.send("guess", { bots: [...bots] });
    };
    return el(".guessing", el(".asking", el("b", say(PLAY_WORDS.guess))),
      el(".choices", pieces.agents.filter((agent) => agent !== this.you).map(toggle)),
      el("button.main", { id: "guess", onclick: (event) => event.detail > 1 || send() }, say(PLAY_WORDS.sendGuess)));
  }

  async finish(live) {
    this.picker = null;
    this.drawTray();
    const replay = await insist(live, "GET", `${this.path}/review`);
    if (!live()) return;
    this.review = new Review(replay);
    this.review.at = Infinity;
    this.open();
    this.room.story.show("reveal");
  }

  verdict() {
    const { pieces, board, position } = this;
    const winners = pieces.agents.filter((agent) => board[agent]?.winner);
    const outcome = winners.includes(this.you) ? "won" : winners.length ? "lost" : "drew";
    const { dealt, card } = board[this.you];
    const last = [pieces.cardName(card), say(this.guide.cards[card].tag)];
    const link = (id, query, words) => el("a.button", { id, href: `${this.path}/${id}${query}`, download: true }, say(words));
    const again = async (button) => {
      button.disabled = true;
      try {
        const dealt = await call("POST", `${this.path}/again`);
        location.hash = dealt.shared ? `table=${dealt.table}` : dealt.id;
      } catch (error) {
        toStart(error.phrase);
      }
    };
    return el(".verdict", { "data-outcome": outcome }, el("h2", { role: "status" }, say(PLAY_WORDS[outcome])),
      position.next ? el("button.main", { id: "next-game", onclick: () => (location.hash = position.next) }, say(PLAY_WORDS.next))
        : this.hosting && el("button.main", { id: "again", onclick: (event) => event.detail > 1 || again(event.currentTarget) }, say(PLAY_WORDS.again)),
      link("record", "", PLAY_WORDS.saveRecord), link("replay", `?language=${language}`, PLAY_WORDS.saveReplay),
      el("p.yours", dealt === card ? say(PLAY_WORDS.yours, ...last) : say(PLAY_WORDS.yoursChanged, pieces.cardName(dealt), ...last),
        !position.next && !this.hosting && el("span.quiet", " ", say(PLAY_WORDS.hostDeals))));
  }

  askToLeave() {
    if (this.review) return toStart();
    confirmed(say(PLAY_WORDS.leave), PLAY_WORDS.stay, PLAY_WORDS.newGame, async () => {
      this.leave();
      await call("DELETE", this.path).catch(() => {}); // the start screen will say what is wrong
      toStart();
    });
  }
}
