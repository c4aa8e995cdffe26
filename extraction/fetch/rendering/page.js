// Runs in a world of its own, where the page's scripts cannot redefine what it calls.
({
  // Changes when the page's content does.
  measure() {
    const elements = document.querySelectorAll("body :not(script, style, noscript)").length;
    return [document.readyState, elements, document.body?.textContent.length];
  },

  // Goes down a screen at a time, so that whatever waits to be seen is seen. Tells whether anything moved.
  async scroll() {
    const panes = [...document.querySelectorAll("body, body *")].filter(
      pane => pane.scrollHeight > pane.clientHeight && /auto|scroll/.test(getComputedStyle(pane).overflowY),
    );
    panes.sort((a, b) => b.scrollHeight - a.scrollHeight);
    let moved = false;
    for (const pane of [document.scrollingElement, panes[0]].filter(Boolean)) {
      const start = pane.scrollTop;
      const distance = pane.scrollHeight - pane.clientHeight - start;
      const steps = Math.min(20, Math.ceil(distance / Math.max(pane.clientHeight, 1)));
      for (let step = 1; step <= steps; step++) {
        pane.scrollTo({ top: start + (distance * step) / steps, behavior: "instant" });
        await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
      }
      moved ||= pane.scrollTop > start;
    }
    return moved;
  },

  // The address, and the page as it shows: shadow trees in place, and no scripts or hidden elements.
  // The HTML is cut just past `limit` characters.
  read(limit) {
    const inert = document.implementation.createHTMLDocument();
    const isShown = element =>
      !element.matches("script, style, noscript, template") &&
      (element.matches("html, head, body, title, base, link, meta, img, source") ||
        getComputedStyle(element).display !== "none");
    const childrenOf = node => {
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
    };
    const root = inert.importNode(document.documentElement, false);
    const pending = [[document.documentElement, root]];
    while (pending.length) {
      const [original, copy] = pending.pop();
      for (const child of childrenOf(original)) {
        if (child instanceof Text) copy.append(child.data);
        else if (child instanceof Element && isShown(child)) {
          pending.push([child, copy.appendChild(inert.importNode(child, false))]);
        }
      }
    }
    return [location.href, `<!DOCTYPE html>${root.outerHTML}`.slice(0, limit + 1).toWellFormed()];
  },
})
