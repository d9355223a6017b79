// A replay page.
{
  const { guide, seats, viewer } = DATA.replay;
  const review = new Review(DATA.replay, viewer);
  const open = () => review.enter(new Room(new Pieces(guide, seats), open));
  open();
}
