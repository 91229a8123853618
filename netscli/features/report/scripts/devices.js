// Joins the search box, the table and the map.

// `onFollow` hears of a link to a device before its row is shown. `onSearch` hears of each search,
// and `onSearchOpen` of a click in the box or its shortcut.
function mountDevices(element, { actions, onFollow, onSearch, onSearchOpen } = {}) {
  const table = mountDeviceTable(element, { actions });
  const map = mountDeviceMap(element);
  const find = searcher(table.devices);
  const box = element.querySelector("#search");
  const status = element.querySelector("#matches");
  const { format } = new Intl.NumberFormat("en");
  const total = format(table.devices.length);

  function search() {
    const query = box.value.trim();
    const found = find(query);
    status.textContent = query && `${format(found.length)} of ${total} match “${query}”`;
    map.show(found);
    table.show(found);
    onSearch?.(query);
  }

  function reveal(rank) {
    if (!table.devices[rank]) return;
    if (!table.shows(rank)) {
      box.value = "";
      search();
    }
    table.reveal(rank);
  }

  box.addEventListener("input", search);
  box.addEventListener("click", () => onSearchOpen?.());
  // Properties, not listeners, so that mounting again on the element replaces them.
  element.onclick = (event) => {
    const hash = event.target.closest('a[href^="#device-"]')?.getAttribute("href");
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onFollow?.(hash);
    reveal(Number(hash.replace("#device-", "")));
  };
  element.onkeydown = (event) => {
    if (event.target === box && event.key === "Escape" && box.value) {
      box.value = "";
      search();
    } else if (event.key === "/" && !event.target.matches("input, textarea")) {
      event.preventDefault();
      box.focus({ preventScroll: true });
      box.select();
      onSearchOpen?.();
    }
  };
  if (box.value) search(); // Firefox keeps it over a reload.
  return { reveal, csv: table.csv };
}

document.documentElement.classList.add("script");
