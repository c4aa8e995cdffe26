// Runs in a world of its own, where the page's scripts cannot redefine what it calls.
({
  // Changes when the page's content does.
  measure() {
    const elements = document.querySelectorAll("body :not(script, style, noscript)").length;
    return [document.readyState, elements, document.body?.textContent.length];
  },

  // How many signs show that something is on its way.
  spinners() {
    const named = "[aria-busy=true], [role=progressbar], [class*=spinner i], [class*=skeleton i], .loading, .loader";
    const says = element => !element.childElementCount && /^\s*loading\b.{0,30}$/is.test(element.textContent);
    const elements = [...document.querySelectorAll("body :not(img)")];
    return elements.filter(each => (each.matches(named) || says(each)) && each.checkVisibility()).length;
  },

  // The window, and the tallest panes that scroll by themselves. A menu may be taller than the list.
  panes() {
    const elements = [...document.querySelectorAll("body, body *")];
    for (const element of elements) elements.push(...(element.shadowRoot?.querySelectorAll("*") ?? []));
    const panes = elements.filter(
      pane => pane.scrollHeight > pane.clientHeight && /auto|scroll/.test(getComputedStyle(pane).overflowY),
    );
    panes.sort((a, b) => b.scrollHeight - a.scrollHeight);
    return [...new Set([document.scrollingElement, ...panes.slice(0, 3)])].filter(Boolean);
  },

  async moveTo(pane, top) {
    const start = pane.scrollTop;
    pane.scrollTo({ top, behavior: "instant" });
    const moved = pane.scrollTop !== start;
    if (moved) await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return moved;
  },

  // Goes to the end in steps, so that whatever waits to be seen is seen. Tells whether anything moved.
  async scroll() {
    globalThis.starts = new Map(this.panes().map(pane => [pane, pane.scrollTop]));
    let moved = false;
    for (const [pane, start] of globalThis.starts) {
      const distance = pane.scrollHeight - pane.clientHeight - start;
      const steps = Math.min(20, Math.ceil(distance / Math.max(pane.clientHeight, 1)));
      for (let step = 1; step <= steps; step++) {
        if (await this.moveTo(pane, start + (distance * step) / steps)) moved = true;
      }
    }
    // A list that fits this window would be scrolled in a smaller one.
    if (!moved) document.dispatchEvent(new Event("scroll", { bubbles: true }));
    return moved;
  },

  // Goes down by less than a screen, so that no row passes unseen behind a fixed header.
  async step() {
    let moved = false;
    for (const pane of this.panes()) {
      if (await this.moveTo(pane, pane.scrollTop + 0.8 * pane.clientHeight)) moved = true;
    }
    return moved;
  },

  // Goes back to the top, or else to where the last `scroll` began.
  async rewind(toTop) {
    let moved = false;
    for (const pane of this.panes()) {
      if (await this.moveTo(pane, toTop ? 0 : (globalThis.starts?.get(pane) ?? 0))) moved = true;
    }
    return moved;
  },

  // Clicks what the last `read` gave this number. Tells whether it was still there.
  press(number) {
    const control = globalThis.controls?.[number];
    if (!control?.isConnected) return false;
    // A pointer hits the innermost element, and the events rise to whichever listens.
    let target = control;
    while (target.childElementCount === 1) target = target.firstElementChild;
    const submitter = target.closest("button, input");
    if (submitter?.form && /submit|image/.test(submitter.type)) return false;
    // Later, so that this call has ended if the page goes on to another.
    setTimeout(() => {
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        const options = { bubbles: true, cancelable: true, composed: true, view: window };
        target.dispatchEvent(new PointerEvent(type, options));
      }
    });
    return true;
  },

  // The address, and the page as it shows: shadow trees in place, no hidden elements, and of the scripts
  // only data. The HTML is cut just past `limit` characters. `numbered` marks what can be pressed.
  // Relative links are kept true for a reader who takes the page to be at `firstAddress`.
  read(limit, numbered, firstAddress) {
    const folderOf = address => new URL(".", address).href;
    const hasMoved =
      firstAddress && folderOf(firstAddress) !== folderOf(location.href) && !document.querySelector("base[href]");
    const controls = (globalThis.controls = []);
    const data = [];
    const isData = element =>
      element instanceof HTMLScriptElement && /^\s*application\/(ld\+)?json\s*(;|$)/i.test(element.type);
    const isControl = (element, style, parent) =>
      style.pointerEvents !== "none" &&
      style.visibility === "visible" &&
      (element.matches("a, button, input, [role=button], [role=link], [onclick], [class*=more i]") ||
        (style.cursor === "pointer" && parent.cursor !== "pointer"));
    const inert = document.implementation.createHTMLDocument();
    // Images are often hidden only because they were not loaded.
    const always = "html, head, body, title, base, link, meta, img, source";
    const isShown = element =>
      !element.matches("script, style, noscript, template") &&
      (element.matches(`${always}, select *`) || getComputedStyle(element).display !== "none");
    // Style sheets stay behind, so the computed style is written inline wherever the markup would mislead.
    const copyOf = (element, parent) => {
      const copy = inert.importNode(element, false);
      copy.removeAttribute("webextract-control");
      // The copy is in UTF-8, but a link sends its query in the encoding of its page.
      if (element instanceof HTMLAnchorElement && document.characterSet !== "UTF-8") {
        if (/\?.*[^\0-~]/s.test(element.getAttribute("href") ?? "")) copy.setAttribute("href", element.href);
      }
      for (const name of hasMoved ? ["href", "src", "data-src"] : []) {
        const written = copy.getAttribute(name);
        if (!written || /^[#?]/.test(written) || !URL.canParse(written, location.href)) continue;
        const address = new URL(written, location.href).href;
        if (address !== new URL(written, firstAddress).href) copy.setAttribute(name, address);
      }
      if (element.matches(always) && !element.matches("img[onclick]")) return copy;
      const style = getComputedStyle(element);
      const inherited = getComputedStyle(parent);
      if (numbered && isControl(element, style, inherited)) {
        copy.setAttribute("webextract-control", controls.push(element) - 1);
      }
      if (element.matches(always)) return copy;
      const misleads = {
        display: element.matches("[hidden], dialog") || element.style?.display === "none",
        visibility: style.visibility !== inherited.visibility || element.style?.visibility,
        position: element.matches(".sr-only, .visually-hidden, .screen-reader-text"),
        "text-decoration-line":
          style.textDecorationLine.includes("line-through") ||
          element.matches("s, del, strike, [style*=line-through i]"),
      };
      for (const name of Object.keys(misleads).filter(name => misleads[name])) {
        const declaration = `${name}:${style.getPropertyValue(name)}!important`;
        copy.setAttribute("style", `${copy.getAttribute("style") ?? ""};${declaration}`);
      }
      // What scripts put into a field is not in its markup.
      if (element.matches("option")) copy.toggleAttribute("selected", element.selected);
      if (element.matches("input:not([type=password], [type=checkbox], [type=radio])")) {
        copy.setAttribute("value", element.value);
      }
      return copy;
    };
    const childrenOf = node => {
      if (node instanceof HTMLTextAreaElement) return [new Text(node.value)];
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      return slotted.length ? slotted : inShownOrder(node.shadowRoot ?? node);
    };
    // A list that draws only what is in view may reuse its rows, and move them by their style.
    const inShownOrder = node => {
      const isMoved = row => (row.style?.top || row.style?.transform) && getComputedStyle(row).position === "absolute";
      if (node.childElementCount < 3 || !isMoved(node.firstElementChild)) return node.childNodes;
      const rows = [...node.children].map(row => [row, row.getBoundingClientRect()]);
      if (!rows.every(([row, box]) => isMoved(row) && box.left === rows[0][1].left)) return node.childNodes;
      return rows.sort((a, b) => a[1].top - b[1].top).map(([row]) => row);
    };
    // In JSON, "<" stands only in strings, where its escape means the same and cannot end the element.
    const dataOf = script => {
      const copy = inert.createElement("script");
      copy.type = /ld\+/i.test(script.type) ? "application/ld+json" : "application/json";
      if (/^[\w:.-]+$/.test(script.id)) copy.id = script.id;
      copy.textContent = script.textContent.replaceAll("<", "\\u003c");
      return copy;
    };
    const root = inert.importNode(document.documentElement, false);
    const pending = [[document.documentElement, root]];
    while (pending.length) {
      const [original, copy] = pending.pop();
      for (const child of childrenOf(original)) {
        if (child instanceof Text) copy.append(child.data);
        else if (isData(child)) data.push(copy.appendChild(dataOf(child)));
        else if (child instanceof Element && isShown(child)) {
          pending.push([child, copy.appendChild(copyOf(child, original))]);
        }
      }
    }
    // Data shows nowhere, so it also counts inside what is hidden.
    const copied = new Set(data.map(script => script.textContent));
    for (const script of [...document.scripts].filter(isData).map(dataOf)) {
      if (!copied.has(script.textContent)) data.push(root.firstElementChild.appendChild(script));
    }
    const markup = () => `<!DOCTYPE html>${root.outerHTML}`;
    const size = text => new Blob([text]).size;
    let html = markup();
    let excess = data.length ? size(html) - limit : 0;
    if (excess > 0) {
      for (const script of data.sort((a, b) => b.textContent.length - a.textContent.length)) {
        if (excess <= 0) break;
        excess -= size(script.outerHTML);
        script.remove();
      }
      html = markup();
    }
    return [location.href, html.slice(0, limit + 1).toWellFormed()];
  },
})
