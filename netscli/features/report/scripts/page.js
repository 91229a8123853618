// The report is complete without its scripts. They only move and hide what is there.

const root = document.documentElement;
const JUMP_MS = 80;

// A browser may refuse storage, and the theme then lasts until the page is left.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function mountTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const showState = () => (button.ariaPressed = isDark());
  system.addEventListener("change", showState);
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem("netscli-theme", root.dataset.theme));
    showState();
  });
  showState();
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// Chromium draws the long tables above, though out of view, before it shows the first frame.
// So they are left out until that frame has been shown.
function jumpTo(heading) {
  const before = scrollY;
  heading.scrollIntoView();
  if (Math.abs(scrollY - before) < innerHeight) return;
  root.classList.add("jumping");
  setTimeout(() => root.classList.remove("jumping"), JUMP_MS);
}

function mountPage() {
  root.classList.remove("loading");
  const heading = document.getElementById("devices");
  const devices = mountDevices(document.body, {
    onFollow: (hash) => history.pushState(null, "", hash),
    onSearchOpen: () => jumpTo(heading),
    onSearch(query) {
      root.classList.toggle("searching", query !== "");
      jumpTo(heading);
    },
  });
  // With :has(:focus) in its place, each change of rows would make a browser search the page.
  const box = document.getElementById("search");
  box.addEventListener("focus", () => root.classList.add("typing"));
  box.addEventListener("blur", () => root.classList.remove("typing"));
  const followHash = () => devices.reveal(Number(location.hash.match(/^#device-(\d+)$/)?.[1]));
  const save = document.getElementById("download");
  save.addEventListener("click", () => download(save.dataset.name, devices.csv()));
  mountTheme(document.getElementById("theme"));
  addEventListener("hashchange", followHash);
  followHash();
}

// This runs before the body is read, so that no long table and no other theme is ever painted.
root.dataset.theme = withStorage((storage) => storage.getItem("netscli-theme")) ?? "";
root.classList.add("loading");
addEventListener("DOMContentLoaded", mountPage);
