// The host's page for one table: each person's link and QR code, who is there, and handing a seat to a bot.
const HOST_WORDS = {
  table: ["Table {}", "卓{}"],
  gathering: ["Give each person one link. The game begins when all of them have taken their seats.", "1人に1つずつリンクを渡してください。全員が席につくと始まります。"],
  playing: ["The game is being played.", "対戦中です。"],
  guessing: ["The game is over, and people are guessing which seats were bots.", "ゲームは終わり、どの席がボットかを予想中です。"],
  finished: ["The game is over.", "ゲームは終わりました。"],
  private: ["Whoever opens a link sees that seat's secrets. To play yourself, take one of them.", "リンクを開いた人には、その席の秘密が見えます。自分も遊ぶなら、どれか1つを使ってください。"],
  local: [
    "These links work only on this machine. For phones, run hiddenroles play again with --host 0.0.0.0.",
    "これらのリンクはこのマシンでしか開けません。スマートフォンで遊ぶには、--host 0.0.0.0 をつけて hiddenroles play を起動し直してください。",
  ],
  person: ["Person {}", "参加者{}"],
  code: ["QR code of this link", "このリンクのQRコード"],
  showCode: ["Link and QR code", "リンクとQRコード"],
  open: ["Open in a new tab", "新しいタブで開く"],
  absent: ["not seated yet", "未着席"],
  present: ["at the table", "着席中"],
  away: ["page closed or offline", "ページを閉じているか、接続切れ"],
  waitedFor: ["being waited for", "入力待ち"],
  handed: ["handed to {}", "{}が引き継ぎ"],
  handOver: ["Hand to a bot", "ボットに引き継ぐ"],
  handOverAsk: ["A bot plays the rest of the game for {}, and the record says so. This cannot be undone.", "{}の残りの手をボットが指し、記録にも残ります。元には戻せません。"],
  excuse: ["Go on without this guess", "この人の予想を待たない"],
  cancel: ["Cancel", "やめる"],
  close: ["Close the table", "卓を閉じる"],
  closeAsk: ["Close this table? Its links stop working, and an unfinished game is lost.", "この卓を閉じますか？リンクは使えなくなり、途中のゲームは失われます。"],
  settings: ["Start screen", "設定画面"],
};

/** A bot as the lists show it. */
const botName = ({ name, title }) => (title ? `${say(title)} (${name})` : name);

class HostPage {
  constructor(number) {
    this.path = `/tables/${number}`;
    this.follow();
  }

  leave() {
    this.left = true;
  }

  onKey() {}

  async follow() {
    const live = () => !this.left;
    while (live()) {
      try {
        const overview = await insist(live, "POST", `${this.path}/watch`);
        this.about ??= await insist(live, "GET", this.path);
        if (live()) this.draw(overview);
      } catch (error) {
        if (error.status === undefined) throw error;
        if (live() && error.status !== 502) return toStart(error.phrase);
      }
      await sleep(2 * POLL);
    }
  }

  async act(method, route, body, then = (overview) => this.draw(overview)) {
    try {
      then(await call(method, `${this.path}${route}`, body));
      fill(this.notice);
    } catch (error) {
      fill(this.notice, trouble(error.phrase));
    }
  }

  /** The links are made once, so that news does not undo a selection or a click. */
  build() {
    const { guide, addresses, codes, local } = this.about;
    const redraw = () => {
      this.built = null;
      this.draw(this.overview);
    };
    Object.assign(this, { built: this.about, heading: el(".stage-of"), notice: el(""), actions: el(".actions") });
    this.cards = addresses.map((address, index) => ({
      status: el("header"), action: el(""),
      link: el("details", el("summary", say(HOST_WORDS.showCode)),
        el("img", { src: codes[index], alt: say(HOST_WORDS.code) }),
        el("input.address", { type: "text", readonly: true, value: address, "aria-label": say(HOST_WORDS.person, index + 1), onfocus: (event) => event.target.select() }),
        el("a.button", { href: address, target: "_blank", rel: "noopener" }, say(HOST_WORDS.open))),
    }));
    document.body.dataset.step = "";
    fill(app, bar(new Pieces(guide), redraw, null, el("button", { id: "new-game", onclick: () => toStart() }, say(HOST_WORDS.settings))),
      el("main.hosting", this.heading, el("p.quiet", say(HOST_WORDS.private)), local && el("p.notice", say(HOST_WORDS.local)), this.notice,
        el(".links", this.cards.map(({ status, link, action }) => el("article.form", status, link, action))), this.actions));
    scrollTo(0, 0);
  }

  draw(overview) {
    if (this.built !== this.about) this.build();
    const { stage, links } = (this.overview = overview);
    patch(this.heading, stage, () => [el("h2", say(HOST_WORDS.table, overview.table)), el("p", { role: "status", "data-stage": stage }, say(HOST_WORDS[stage]))]);
    links.forEach((link, index) => {
      const card = this.cards[index];
      const who = link.name || say(HOST_WORDS.person, index + 1);
      const state = link.stand_in ? "handed" : !link.joined ? "absent" : link.present ? "present" : "away";
      const taken = link.joined || Boolean(link.stand_in);
      if (card.taken !== taken) card.link.open = !(card.taken = taken); // a code on show is anyone's to scan
      patch(card.status, link, () => [el("h3", el("bdi", who)), el(`span.chip.${state}`, say(HOST_WORDS[state], link.stand_in)), link.waited_for && el("span.chip.hot", say(HOST_WORDS.waitedFor))]);
      const action = link.stand_in || stage === "finished" || (stage === "guessing" && !link.waited_for) ? null : stage === "guessing" ? "excuse" : "handOver";
      patch(card.action, [action, who], () => action && el("button", { "data-hand-over": index, onclick: () => this.handOver(index, who, action) }, say(HOST_WORDS[action])));
    });
    const close = () => confirmed(say(HOST_WORDS.closeAsk), HOST_WORDS.cancel, HOST_WORDS.close, () => this.act("DELETE", "", undefined, () => toStart()));
    const again = () => this.act("POST", "/again", undefined, ({ table }) => (location.hash = `table=${table}`));
    patch(this.actions, stage, () => [
      stage === "finished" && [
        el("button.main", { id: "again", onclick: again }, say(PLAY_WORDS.again)),
        el("a.button", { id: "record", href: `/games/${links[0].token}/record`, download: true }, say(PLAY_WORDS.saveRecord)),
      ],
      el("button", { id: "close-table", onclick: close }, say(HOST_WORDS.close)),
    ]);
  }

  handOver(link, who, action) {
    const { roster, stand_in: usual } = this.about;
    const bots = el("select", { id: "stand-in", "aria-label": say(HOST_WORDS.handOver) },
      roster.map((bot, index) => bot.fits && el("option", { value: index, selected: index === usual }, botName(bot))));
    const send = () => this.act("POST", "/hand-over", { link, opponent: Number(bots.value) });
    if (action === "excuse") send();
    else confirmed(say(HOST_WORDS.handOverAsk, who), HOST_WORDS.cancel, HOST_WORDS.handOver, send, bots);
  }
}
