// Opens the cards named by `data-cards` on hover, focus or tap, and follows the reader in the contents.
(() => {
  "use strict";
  const popup = document.getElementById("popup");
  const contents = document.getElementById("contents");
  const narrow = matchMedia("(max-width: 1099px)");
  const phone = matchMedia("(max-width: 640px)");
  let opener = null;
  let pinned = false;
  let timer = 0;

  const openerOf = (event) => event.target.closest?.("[data-cards]");
  const numberIn = (text) => text.match(/\d+(?:,\d{3})*(?:\.\d+)?/)?.[0];

  function markFigure(card, figure) {
    const wanted = Number(figure.replaceAll(",", ""));
    const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(".origin, table, svg")) nodes.push(walker.currentNode);
    }
    for (const node of nodes) {
      for (const match of [...node.data.matchAll(/(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?)[KMBT%]?/g)].reverse()) {
        if (Number(match[1].replaceAll(",", "")) !== wanted) continue;
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        range.surroundContents(document.createElement("mark"));
      }
    }
  }

  function fill(target) {
    const cards = new Map();
    for (const key of target.dataset.cards.split(" ")) {
      const [id, row, column] = key.split(":");
      if (!cards.has(id)) {
        cards.set(id, document.createElement("section"));
        cards.get(id).append(document.getElementById(`card${id}`).content.cloneNode(true));
      }
      const cell = row && cards.get(id).querySelector("tbody").rows[row - 1]?.cells[column - 1];
      if (cell) {
        cell.classList.add("hit");
        cell.parentElement.classList.add("hit-row");
      }
    }
    const figure = target.matches(".figure-of") && numberIn(target.textContent);
    if (figure) cards.forEach((card) => markFigure(card, figure));
    popup.replaceChildren(...cards.values());
  }

  function place() {
    popup.style.left = popup.style.top = popup.style.maxHeight = "";
    if (phone.matches) return;
    const box = opener.getBoundingClientRect();
    const below = innerHeight - box.bottom - 18;
    const above = box.top - 18;
    const down = below >= popup.offsetHeight || below >= above;
    popup.style.maxHeight = `${Math.min(popup.offsetHeight, down ? below : above) + 1}px`;
    const furthest = document.documentElement.clientWidth - popup.offsetWidth - 10;
    popup.style.left = `${Math.max(10, Math.min(box.left - 40, furthest))}px`;
    popup.style.top = `${down ? box.bottom + 6 : box.top - popup.offsetHeight - 6}px`;
  }

  function reveal() {
    for (const pane of popup.querySelectorAll(".scroll")) {
      const cell = pane.querySelector(".hit");
      if (!cell) continue;
      pane.scrollTop = cell.offsetTop - pane.clientHeight * 0.6;
      pane.scrollLeft = cell.offsetLeft + cell.offsetWidth + 24 - pane.clientWidth;
    }
    const first = popup.querySelector(".hit, mark");
    const hidden = first ? first.getBoundingClientRect().bottom + 36 - popup.getBoundingClientRect().bottom : 0;
    popup.scrollTop = Math.max(0, hidden);
  }

  function open(target) {
    clearTimeout(timer);
    if (target === opener) return;
    close();
    opener = target;
    target.setAttribute("aria-describedby", "popup");
    fill(target);
    popup.hidden = false;
    popup.scrollTop = 0;
    place();
    reveal();
  }

  function close() {
    clearTimeout(timer);
    hide();
  }

  // Leaves the timer running: the pointer may already rest on the next figure.
  function hide() {
    opener?.removeAttribute("aria-describedby");
    opener = null;
    pinned = false;
    popup.hidden = true;
  }

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch" || pinned) return;
    clearTimeout(timer);
    const target = openerOf(event);
    // The delays let the pointer cross other figures on its way into the pop-up.
    if (target) timer = setTimeout(open, opener ? 160 : 60, target);
    else if (!popup.contains(event.target) && opener !== document.activeElement) timer = setTimeout(close, 220);
  });
  document.addEventListener("focusin", (event) => {
    const target = openerOf(event);
    if (target?.matches(":focus-visible")) open(target);
    else if (!target && !popup.contains(event.target)) close();
  });
  document.addEventListener("click", (event) => {
    const target = openerOf(event);
    // A second click on a citation follows it to the Bibliography.
    if (target && !(pinned && target === opener)) {
      event.preventDefault();
      open(target);
      pinned = true;
    } else if (!popup.contains(event.target)) close();
    if (narrow.matches && event.target.closest("nav a")) contents.open = false;
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());

  // A link into the appendix opens the part that it leads to.
  function unfold() {
    const target = document.getElementById(location.hash.slice(1));
    const part = target?.closest("details.aside:not([open])");
    if (!part) return;
    part.open = true;
    target.scrollIntoView();
  }
  addEventListener("hashchange", unfold);
  unfold();

  // Versions and drafts lie deeper than the report, and a framed page has the library around it.
  const index = document.getElementById("index");
  if (index) {
    const deeper = /\/versions\/\d{4}-[^/]+\/[^/]+$/.test(location.pathname) ? 2 : +/\/draft\/[^/]+$/.test(location.pathname);
    index.dataset.href ??= index.getAttribute("href");
    index.href = "../".repeat(deeper) + index.dataset.href;
    index.hidden = parent !== window || !location.pathname.endsWith(".html");
  }

  // What had to shrink to fit can be enlarged, and a table that is wider than the page says so.
  const chinese = document.documentElement.lang === "zh";
  const ART = ".art img, .crop img, .drawing img, .drawing .drawn, .frame:not([hidden]) svg";
  const fullWidth = (art) => (art.viewBox ? art.viewBox.baseVal.width : Number(art.getAttribute("width")) || art.naturalWidth);

  function enlarge(holder) {
    const dialog = document.createElement("dialog");
    for (const art of holder.querySelectorAll(ART)) dialog.appendChild(art.cloneNode(true)).style.width = `${1.3 * fullWidth(art)}px`;
    dialog.prepend(Object.assign(document.createElement("button"), { textContent: chinese ? "关闭" : "Close" }));
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.appendChild(dialog).showModal();
  }

  const fitted = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => fit(target))));
  function fit(holder) {
    if (holder.matches(".scroll")) return holder.parentElement.classList.toggle("wide", holder.scrollWidth > holder.clientWidth + 1);
    const shrunk = [...holder.querySelectorAll(ART)].some((art) => art.getBoundingClientRect().width < 0.75 * fullWidth(art));
    holder.querySelector(".enlarge")?.remove();
    if (!holder.clientWidth || !(shrunk || holder.matches(".beside"))) return;
    const button = Object.assign(document.createElement("button"), { className: "enlarge", ariaLabel: chinese ? "放大" : "Enlarge" });
    holder.appendChild(button).addEventListener("click", () => enlarge(holder));
  }
  document.querySelectorAll("main :is(.art, .crop, .beside, .drawing:not(.beside *), .frames, .scroll)").forEach((holder) => fitted.observe(holder));
  addEventListener("beforeprint", () => document.querySelectorAll("main details").forEach((part) => (part.open = true)));

  const links = [...contents.querySelectorAll("a")];
  const headings = links.map((link) => document.getElementById(link.hash.slice(1)));
  function follow() {
    const here = Math.max(0, headings.findLastIndex((heading) => heading.getBoundingClientRect().top < 140));
    links.forEach((link, index) => link.classList.toggle("here", index === here));
    if (!opener) return;
    const box = opener.getBoundingClientRect();
    if (box.bottom < 0 || box.top > innerHeight) hide();
    else place();
  }
  addEventListener("scroll", follow, { passive: true });
  const fold = () => (contents.open = !narrow.matches);
  narrow.addEventListener("change", fold);
  fold();
  follow();
})();
