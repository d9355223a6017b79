// Stepping through a finished game, as any seat saw it or as it really was.
const REVIEW_PACE = 900; // milliseconds a step

class Review {
  /** `replay.frames` has each viewer's frames. A frame's `at` is its event's position in the whole truth. */
  constructor(replay, viewer = "all") {
    this.replay = replay;
    this.viewer = viewer;
    this.at = 0; // the position in the whole truth
    this.marksLies = viewer === "all"; // nobody at the table could see the marks
    this.timer = null;
    this.onKey = (event) => {
      const move = { ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1), Home: () => this.go(0), End: () => this.go(Infinity), l: () => this.toLie(), L: () => this.toLie() }[event.key];
      if (!move || !isGameKey(event) || event.target === this.slider) return;
      event.preventDefault();
      move();
    };
    document.addEventListener("keydown", this.onKey);
  }

  leave() {
    document.removeEventListener("keydown", this.onKey);
    this.pause();
  }

  /** Takes over a room's tray. `extras` go above the controls. */
  enter(room, ...extras) {
    if (this.room) room.story.show(this.room.story.tab); // a change of language must not close the reveal
    const { pieces } = (this.room = room);
    const control = (name, onclick) => el("button.round", { id: name, title: say(WORDS[name]), "aria-label": say(WORDS[name]), onclick }, art(name));
    const viewers = ["all", "public", ...pieces.agents];
    this.slider = el("input", { type: "range", min: 0, "aria-label": say(WORDS.position), oninput: () => this.go(Number(this.slider.value)) });
    this.runner = control("run", () => (this.timer ? this.pause() : this.run()));
    this.viewers = viewers.map((viewer) =>
      el("button", { "data-viewer": viewer, onclick: () => this.look(viewer) }, isSeat(viewer) ? [pieces.pawn(viewer), pieces.name(viewer)] : say(WORDS[viewer])));
    this.marks = el("input", { type: "checkbox", id: "mark-lies", onchange: () => { this.marksLies = this.marks.checked; this.draw(); } });
    this.why = el(".why");
    this.now = el("ol.lines.recent.now");
    const lied = this.lies.length > 0;
    fill(room.tray, extras, this.why, this.now,
      el(".controls", control("first", () => this.go(0)), control("previous", () => this.step(-1)), this.runner,
        control("next", () => this.step(1)), control("last", () => this.go(Infinity)), this.slider,
        el("button", { id: "next-lie", disabled: !lied, onclick: () => this.toLie() }, say(lied ? WORDS.nextLie : WORDS.noLie)), el("label", this.marks, say(WORDS.markLies))),
      el(".viewers", { role: "group", "aria-label": say(WORDS.viewAs) }, el("span.quiet", say(WORDS.viewAs)), this.viewers),
    );
    room.story.finish(this.replay.frames.all, this.replay.guesses);
    this.pause();
    this.draw();
  }

  /** Where the viewer is told something. */
  get stops() {
    return this.replay.frames[this.viewer].filter((frame) => frame.line || frame.notes).map((frame) => frame.at);
  }

  get lies() {
    return this.replay.frames.all.filter((frame) => frame.line?.label === "lie").map((frame) => frame.at);
  }

  /** After the last lie comes the first again. */
  toLie() {
    const { lies } = this;
    if (!lies.length) return;
    this.marksLies = true;
    this.go(this.stops.indexOf(lies.find((at) => at > this.at) ?? lies[0]));
  }

  get index() {
    return Math.max(0, this.stops.findLastIndex((at) => at <= this.at));
  }

  go(index) {
    const { stops } = this;
    this.at = stops[Math.max(0, Math.min(index, stops.length - 1))];
    if (this.room.story.tab === "reveal") this.room.story.show("story");
    this.draw();
  }

  step(by) {
    this.go(this.index + by);
  }

  look(viewer) {
    this.viewer = viewer;
    this.marksLies = viewer === "all";
    this.draw();
  }

  run() {
    if (this.index === this.stops.length - 1) this.go(0);
    this.timer = setInterval(() => (this.index < this.stops.length - 1 ? this.step(1) : this.pause()), REVIEW_PACE);
    this.labelRunner("pause");
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.labelRunner("run");
  }

  labelRunner(name) {
    fill(this.runner, art(name));
    this.runner.title = this.runner.ariaLabel = say(WORDS[name]);
  }

  draw() {
    const { room, viewer, stops, index } = this;
    const until = stops[index + 1] ?? Infinity; // what changes silently belongs to the line before it
    const frames = this.replay.frames[viewer].filter((frame) => frame.at < until);
    const board = {};
    frames.forEach((frame) => applyFrame(board, frame));
    const beliefs = this.replay.beliefs?.moments.filter((moment) => moment.at <= stops[index]) ?? [];
    const [now, before] = [beliefs.at(-1), beliefs.at(-1)?.at === stops[index] ? beliefs.at(-2) : null];
    const talking = now && board.table.step !== "end";
    room.draw(board, linesOf(frames), viewer, talking ? now.wolves[viewer] : null);
    const listeners = viewer === "all" ? [...room.pieces.agents, "public"] : [viewer];
    const omitted = this.replay.beliefs?.moments.length === 0 && el("p.quiet", say(WORDS.noBeliefs));
    const replaced = this.replay.replaced > 0 && el("p.quiet", say(WORDS.replaced, this.replay.replaced));
    fill(room.story.beliefs, replaced, omitted, now && beliefGrid(room.pieces, listeners, now.wolves, before?.wolves, this.replay.beliefs));
    patch(this.why, board.table.why, () => board.table.why?.map((text) => [el("span", room.pieces.sentence(text)), " "]));
    const latest = board.table.why ? [] : linesOf(frames.filter((frame) => frame.at >= stops[index]));
    fill(this.now, latest.map((line) => told(room.pieces, line)));
    room.node.classList.toggle("unmarked", !this.marksLies);
    this.marks.checked = this.marksLies;
    this.viewers.forEach((button) => button.setAttribute("aria-pressed", button.dataset.viewer === viewer));
    this.slider.max = stops.length - 1;
    this.slider.value = index;
  }
}
