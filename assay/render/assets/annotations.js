// Lets a reader highlight, comment on and mark passages, and saves those notes inside the page's own file.
(() => {
  "use strict";
  const VERSION = 1;
  const CONTEXT = 40;
  const ENGLISH = {
    highlight: "highlight", comment: "comment", lost: "lost", "too long": "too long", "got it": "got it",
    save: "Save notes", remove: "Remove", saved: "Saved", tools: "Annotate",
    downloaded: "Downloaded. Put that file in place of this one, unless this one has changed since you opened it.",
    copy: "Download a copy",
    other: "Not saved: that file is another page, or its notes cannot be read. Choose this page's own file.",
    failed: "Not saved: the file could not be read or written.",
    moved: "Notes on passages that have since changed",
    unreadable: "This page's notes are damaged or from a later version. They are kept, but cannot be shown.",
  };
  const CHINESE = {
    highlight: "高亮", comment: "评论", lost: "没看懂", "too long": "太长", "got it": "懂了",
    save: "保存批注", remove: "删除", saved: "已保存", tools: "批注",
    downloaded: "已下载。若当前文件在打开后没有变动，请用它替换当前文件。",
    copy: "下载副本",
    other: "未保存：所选文件不是本页，或其批注无法读取。请选择本页的文件。",
    failed: "未保存：无法读写该文件。",
    moved: "原文已改动的批注",
    unreadable: "本页的批注已损坏或来自更新的版本。批注仍然保留，但无法显示。",
  };
  const words = document.documentElement.lang === "zh" ? CHINESE : ENGLISH;
  const MARKS = ["lost", "too long", "got it"];
  const KINDS = ["highlight", "comment", ...MARKS];
  const adapts = document.getElementById("adapts") !== null;
  // Citation numbers change from run to run, so they are no part of a passage's words.
  const NOT_TEXT = "svg, .cite, .grade, .controls, .reader-note, .moved";
  const BLOCK = /(\bid="assay-annotations"[^<>]*>)([^<]*)/;

  const pristine = document.documentElement.cloneNode(true);
  const main = document.querySelector("main");
  const wide = matchMedia("(min-width: 1100px)");

  function make(name, className, text = "") {
    return Object.assign(document.createElement(name), { className, textContent: text });
  }

  function button(text, action, className = "") {
    const made = make("button", className, text);
    made.addEventListener("click", action);
    return made;
  }

  function parsed(json) {
    try {
      const block = JSON.parse(json);
      const sound = block.annotations.every((note) => typeof note.quote === "string" && KINDS.includes(note.kind));
      return block.version === VERSION && sound ? block : null;
    } catch {
      return null;
    }
  }

  function snapshot(notes) {
    return new Map(notes.map((note) => [note.id, JSON.stringify(note)]));
  }

  function newId() {
    return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  }

  const stored = parsed(document.getElementById("assay-annotations")?.textContent);
  if (!stored) return main.prepend(make("p", "notice warning", words.unreadable));
  let seen = snapshot(stored.annotations);
  let unsaved = false;
  let file = null;
  let shown = [];

  // Finding passages

  function textNodes() {
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    const nodes = [];
    let text = "";
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest(NOT_TEXT)) continue;
      nodes.push({ node, start: text.length });
      text += node.data;
    }
    return { nodes, text };
  }

  function headingOver(element, levels) {
    return [...main.querySelectorAll(levels)].findLast(
      (title) => title === element || title.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
  }

  function selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !main.contains(selection.anchorNode)) return null;
    let range = selection.getRangeAt(0);
    // A figure's labels are redrawn, so a note on one is kept on its caption.
    const caption = selection.anchorNode.parentElement.closest("svg, .controls")?.closest("figure")?.querySelector(".caption");
    if (caption) (range = new Range()).selectNodeContents(caption);
    const { nodes, text } = textNodes();
    const touched = nodes.filter(({ node }) => range.intersectsNode(node));
    if (!touched.length) return null;
    const [first, last] = [touched[0], touched.at(-1)];
    let start = first.start + (first.node === range.startContainer ? range.startOffset : 0);
    const end = last.start + (last.node === range.endContainer ? range.endOffset : last.node.length);
    start = end - text.slice(start, end).trimStart().length;
    const quote = text.slice(start, end).trimEnd();
    if (!quote) return null;
    const element = touched.findLast((entry) => entry.start <= start).node.parentElement;
    const [heading, nearest] = ["h2", "h2, h3"].map((levels) => headingOver(element, levels));
    const { passage = "", route = "", ...about } = (element.closest("[data-passage]") ?? heading)?.dataset ?? {};
    const concept = about.concept || heading?.dataset.concept || nearest?.textContent || "";
    const after = start + quote.length;
    const prefix = text.slice(Math.max(0, start - CONTEXT), start).toWellFormed();
    const suffix = text.slice(after, after + CONTEXT).toWellFormed();
    return { quote, prefix, suffix, section: heading?.textContent ?? "", concept, passage, route };
  }

  function locate({ quote, prefix = "", suffix = "" }, text) {
    let best = -1;
    let bestScore = -1;
    for (let at = text.indexOf(quote); quote && at >= 0; at = text.indexOf(quote, at + 1)) {
      const score = text.endsWith(prefix, at) + text.startsWith(suffix, at + quote.length);
      if (score > bestScore) [best, bestScore] = [at, score];
    }
    // A few common words in other surroundings are another passage.
    return bestScore > 0 || quote.length >= CONTEXT ? best : -1;
  }

  // Showing notes

  const connectors = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  connectors.classList.add("connectors");
  connectors.ariaHidden = "true";

  function paint(note) {
    const { nodes, text } = textNodes();
    const start = locate(note, text);
    const end = start + note.quote.length;
    return nodes.flatMap(({ node, start: from }) => {
      if (start < 0 || from >= end || from + node.length <= start || node.data === "\n") return [];
      const range = new Range();
      range.setStart(node, Math.max(0, start - from));
      range.setEnd(node, Math.min(node.length, end - from));
      const mark = make("mark", "reader-mark");
      mark.dataset.kind = note.kind;
      range.surroundContents(mark);
      return [mark];
    });
  }

  function cardOf(note) {
    const card = make("aside", "reader-note");
    card.dataset.kind = note.kind;
    const remove = button("×", () => {
      stored.annotations = stored.annotations.filter((other) => other !== note);
      changed();
      show();
    });
    remove.ariaLabel = words.remove;
    card.append(make("b", "", words[note.kind]), remove);
    if (note.kind === "comment") {
      const field = Object.assign(make("textarea", ""), { value: note.comment ?? "", ariaLabel: words.comment });
      field.addEventListener("input", () => {
        note.comment = field.value;
        changed();
        arrange();
      });
      card.append(field);
    }
    return card;
  }

  function show() {
    main.querySelectorAll(".reader-note, .moved").forEach((element) => element.remove());
    main.querySelectorAll(".reader-mark").forEach((mark) => mark.replaceWith(...mark.childNodes));
    main.normalize();
    const moved = make("div", "moved");
    shown = [];
    for (const note of stored.annotations) {
      const [card, marks] = [cardOf(note), paint(note)];
      if (marks.length) {
        marks.at(-1).closest("main > *, details.step > :not(summary)").after(card);
        shown.push({ note, card, mark: marks.at(-1) });
      } else {
        card.append(make("q", "", note.quote));
        moved.append(card);
      }
    }
    if (moved.hasChildNodes()) {
      moved.prepend(make("b", "", words.moved));
      main.prepend(moved);
    }
    document.body.classList.toggle("annotated", shown.length > 0);
    arrange();
  }

  function arrange() {
    connectors.replaceChildren();
    const visible = shown.filter(({ mark }) => mark.checkVisibility());
    for (const { card } of shown) card.hidden = !visible.some((entry) => entry.card === card);
    for (const field of main.querySelectorAll(".reader-note textarea")) {
      field.style.height = "0";
      field.style.height = `${Math.max(44, field.scrollHeight + 2)}px`;
    }
    if (!wide.matches) return;
    const page = main.getBoundingClientRect();
    const ends = visible.map(({ card, mark }) => ({ card, line: [...mark.getClientRects()].at(-1) }));
    let free = 0;
    for (const { card, line } of ends.filter((end) => end.line).sort((a, b) => a.line.bottom - b.line.bottom)) {
      const [x, y] = [Math.min(line.right - page.left, page.width), line.bottom - page.top + 1];
      const top = Math.max(free, y - 14);
      card.style.top = `${top}px`;
      free = top + card.offsetHeight + 6;
      const connector = document.createElementNS(connectors.namespaceURI, "path");
      connector.setAttribute("d", `M${x} ${y}H${page.width + 10}V${top + 14}H${card.offsetLeft}`);
      connectors.append(connector);
    }
  }

  // Adding notes

  const tools = Object.assign(make("div", "reader-tools"), { role: "toolbar", ariaLabel: words.tools, hidden: true });
  tools.append(...KINDS.map((kind) => button(words[kind], () => add(kind))));
  tools.addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection

  function add(kind) {
    const passage = selected();
    if (!passage) return;
    const note = { id: newId(), kind, created: new Date().toISOString(), ...passage, comment: "" };
    stored.annotations.push(note);
    getSelection().removeAllRanges();
    changed();
    show();
    shown.find((entry) => entry.note === note)?.card.querySelector("textarea")?.focus();
  }

  function offer() {
    const selection = getSelection();
    const passage = selected();
    tools.hidden = !passage;
    if (tools.hidden) return;
    // Marks speak to the next writer, and nobody writes the bibliography.
    const heeded = adapts && passage.section !== [...main.querySelectorAll("h2")].at(-1).textContent;
    [...tools.children].forEach((tool, index) => (tool.hidden = !heeded && MARKS.includes(KINDS[index])));
    const box = selection.getRangeAt(0).getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - tools.offsetWidth - 8;
    tools.style.left = `${Math.max(8, Math.min(box.left, furthest))}px`;
    tools.style.top = `${Math.min(box.bottom + 10, innerHeight - tools.offsetHeight - 8)}px`;
  }

  function selectParagraph(way) {
    const paragraphs = [...main.querySelectorAll("p, li, dd")].filter((element) => element.checkVisibility());
    const here = paragraphs.findIndex((element) => !tools.hidden && element.contains(getSelection().anchorNode));
    const next = here < 0 ? paragraphs.find((p) => p.getBoundingClientRect().top > 0) : paragraphs[here + way];
    if (!next) return;
    next.scrollIntoView({ block: "center" });
    getSelection().selectAllChildren(next);
    offer();
    tools.firstChild.focus();
  }

  // Saving

  const bar = Object.assign(make("div", "reader-save"), { hidden: true });
  const status = Object.assign(make("span", ""), { role: "status" });
  const saveButton = button(words.save, save);
  const copyButton = Object.assign(button(words.copy, download), { hidden: true });
  bar.append(status, saveButton, " ", copyButton);

  function changed() {
    unsaved = true;
    bar.hidden = saveButton.hidden = false;
    status.textContent = "";
    if (inLibrary) handOver();
  }

  // In the library this page is framed and can reach no server, so the page around it saves each change.
  let inLibrary = false;
  let handed = null;

  function handOver() {
    if (handed) return;
    handed = snapshot(stored.annotations);
    const written = stored.annotations.filter((note) => seen.get(note.id) !== handed.get(note.id));
    parent.postMessage({ assayNotes: { written, removed: [...seen.keys()].filter((id) => !handed.has(id)) } }, "*");
  }

  addEventListener("message", ({ source, data, origin }) => {
    if (source !== parent || parent === window || origin !== `${location.protocol}//${location.host}`) return;
    if (data?.assayLibrary) inLibrary = true;
    if (!handed || data?.assaySaved === undefined) return;
    if (data.assaySaved) seen = handed;
    handed = null;
    if (!data.assaySaved) status.textContent = words.failed;
    else if (JSON.stringify([...seen]) === JSON.stringify([...snapshot(stored.annotations)])) settle(words.saved);
    else handOver();
  });

  // The file's notes, with what this tab has added, edited and removed since it last saw them.
  function merged(theirs) {
    const edited = (note) => seen.get(note.id) !== JSON.stringify(note);
    const mine = stored.annotations.filter(edited);
    const kept = theirs.flatMap((note) => {
      const own = stored.annotations.find((other) => other.id === note.id);
      if (own && edited(own)) {
        // Where both rewrote a comment, both versions stay.
        return edited(note) && note.comment !== own.comment ? [{ ...note, id: newId() }] : [];
      }
      return own || edited(note) ? [note] : [];
    });
    return [...kept, ...mine];
  }

  function withNotes(page, block) {
    return page.replace(BLOCK, (_, opening) => opening + JSON.stringify(block).replaceAll("<", "\\u003c"));
  }

  function titleOf(page) {
    return new DOMParser().parseFromString(page.match(/<title>[^<]*/)?.[0] ?? "", "text/html").title;
  }

  // Changes only the notes in the file, which may have been regenerated or annotated since this tab loaded it.
  async function save() {
    if (inLibrary) return handOver();
    if (!window.showOpenFilePicker) return download();
    try {
      // The picker for saving would empty the file before it could be read.
      file ??= (await showOpenFilePicker())[0];
      const page = await (await file.getFile()).text();
      const theirs = parsed(page.match(BLOCK)?.[2]);
      if (!theirs || titleOf(page) !== document.title) return refuse(words.other);
      const stream = await file.createWritable();
      stored.annotations = merged(theirs.annotations);
      seen = snapshot(theirs.annotations);
      const written = snapshot(stored.annotations);
      unsaved = false;
      show();
      await stream.write(withNotes(page, { ...theirs, annotations: stored.annotations }));
      await stream.close();
      seen = written;
      if (!unsaved) settle(words.saved);
    } catch (error) {
      refuse(error.name === "AbortError" ? "" : words.failed);
    }
  }

  function download() {
    const page = new Blob([withNotes(`<!doctype html>\n${pristine.outerHTML}\n`, stored)], { type: "text/html" });
    const name = decodeURIComponent(location.pathname.split("/").pop()) || "report.html";
    Object.assign(make("a", ""), { href: URL.createObjectURL(page), download: name }).click();
    settle(words.downloaded);
  }

  function refuse(message) {
    file = null;
    changed();
    copyButton.hidden = false;
    status.textContent = message;
  }

  function settle(message) {
    unsaved = false;
    saveButton.hidden = copyButton.hidden = true;
    status.textContent = message;
  }

  document.addEventListener("selectionchange", offer);
  addEventListener("scroll", offer, { passive: true });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  document.addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    if (command && event.key === "s" && unsaved) {
      event.preventDefault();
      save();
    } else if (event.key === "Escape") getSelection().removeAllRanges();
    else if (!command && !event.altKey && !event.target.matches("textarea") && ["j", "k"].includes(event.key)) {
      selectParagraph(event.key === "j" ? 1 : -1);
    }
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='http']");
    if (link && parent !== window) link.target = "_blank"; // a source must not open inside the library's frame
  });
  main.append(connectors);
  document.body.append(tools, bar);
  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(main);
  show();
})();
