// Talking to the server. The host's key stays in this tab, and a seat's token is in the address.
const CALL_WORDS = {
  0: ["The server does not answer. Is hiddenroles play still running?", "サーバーが応答しません。hiddenroles play は動いていますか？"],
  403: [
    "This page needs a private link. Players get theirs from the host, and the host's is in the terminal.",
    "このページには専用のリンクが必要です。参加者はホストから受け取ってください。ホスト用のリンクはターミナルに表示されています。",
  ],
  404: ["That game is no longer open.", "そのゲームはもう開いていません。"],
  429: ["Too many games are open. Finish or close one.", "開いているゲームが多すぎます。どれかを終えるか閉じてください。"],
  502: ["A bot failed to move. The host's terminal says why.", "ボットが手を返せませんでした。理由はホストのターミナルに表示されています。"],
  offline: ["No connection. Your seat is kept, and this page keeps trying.", "接続が切れました。席はそのままです。自動で再接続します。"],
};
const RETRY = 1000; // milliseconds
const LONGEST_CALL = 60000; // a phone that changes network leaves its request hanging

const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** A failure has HTTP's `status`, or 0 if nothing came back, and a `phrase` to show. */
async function call(method, path, body) {
  const key = remembered("host");
  const headers = { ...(body && { "Content-Type": "application/json" }), ...(key && { Authorization: `Bearer ${key}` }) };
  let response, answer;
  try {
    response = await fetch(path, { method, headers, body: body && JSON.stringify(body), signal: AbortSignal.timeout?.(LONGEST_CALL) });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error("no answer"), { status: 0, phrase: CALL_WORDS[0] });
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { status: response.status, phrase: CALL_WORDS[response.status] ?? [answer.error, answer.error] });
}

/** Tries until the server answers, for as long as `wanted()`. Only for requests that do no harm if they arrive twice. */
async function insist(wanted, ...request) {
  const banner = el("p.offline", { role: "alert" }, say(CALL_WORDS.offline));
  try {
    for (;;) {
      try {
        return await call(...request);
      } catch (error) {
        if (error.status || !wanted()) throw error;
      }
      if (!banner.isConnected) document.body.append(banner);
      await sleep(RETRY);
    }
  } finally {
    banner.remove();
  }
}

const trouble = (phrase) => phrase && el("p.trouble", { role: "alert" }, say(phrase));

/** Asks before something that cannot be undone. */
function confirmed(question, no, yes, act, ...more) {
  const agree = () => {
    dialog.close();
    act();
  };
  const dialog = sheet("leaving", el("p", question), more,
    el("footer", el("button", { onclick: () => dialog.close() }, say(no)), el("button.main", { id: "confirm", onclick: agree }, say(yes))));
}
