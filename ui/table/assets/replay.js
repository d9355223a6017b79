// A replay page. Its address may pick one of its games and a statement in it: #game=2&statement=4
let review = null;

function openReplay() {
  const place = new URLSearchParams(location.hash.slice(1));
  const replay = DATA.replays[place.get("game") - 1] ?? DATA.replays[0];
  const statements = replay.frames.all.filter((frame) => frame.line?.kind === "say");
  const draw = () => review.enter(new Room(new Pieces(replay.guide, replay.seats), draw));
  review?.leave();
  review = new Review(replay, DATA.viewer);
  review.at = statements[place.get("statement")]?.at ?? 0;
  draw();
}

addEventListener("hashchange", openReplay);
openReplay();
