// Which screen is shown. The address says: nothing for the start screen, #table=N for the host's page, or a seat's token.
let screen = null;

function route(notice = null) {
  const place = new URLSearchParams(location.hash.slice(1));
  if (place.has("host")) { // it leaves the address, which others may see beside the QR codes
    remembered("host", place.get("host").replace(/[^\w-]/g, ""));
    place.delete("host");
    history.replaceState(null, "", `${location.pathname}${place.has("table") ? `#${place}` : ""}`);
  }
  screen?.leave();
  document.querySelector("dialog")?.close();
  if (place.has("table")) screen = new HostPage(Number(place.get("table")));
  else screen = location.hash.length > 1 ? new Match(location.hash.slice(1)) : new Start(notice);
}

function toStart(notice) {
  history.replaceState(null, "", location.pathname);
  route(notice);
}

// A guest's own phone knows their language better than the host's command does.
if (!remembered("language") && /^#[\w-]+$/.test(location.hash) && navigator.language.startsWith("ja")) language = "ja";
addEventListener("hashchange", () => route());
document.addEventListener("keydown", (event) => isGameKey(event) && screen.onKey(event));
route();
