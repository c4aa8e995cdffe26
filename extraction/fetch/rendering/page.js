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
    // Images are often hidden only because they were not loaded.
    const always = "html, head, body, title, base, link, meta, img, source";
    const isShown = element =>
      !element.matches("script, style, noscript, template") &&
      (element.matches(`${always}, select *`) || getComputedStyle(element).display !== "none");
    // Style sheets stay behind, so the computed style is written inline wherever the markup would mislead.
    const copyOf = (element, parent) => {
      const copy = inert.importNode(element, false);
      if (element.matches(always)) return copy;
      const style = getComputedStyle(element);
      const inherited = getComputedStyle(parent).visibility;
      const misleads = {
        display: element.matches("[hidden], dialog") || element.style?.display === "none",
        visibility: style.visibility !== inherited || element.style?.visibility,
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
      return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
    };
    const root = inert.importNode(document.documentElement, false);
    const pending = [[document.documentElement, root]];
    while (pending.length) {
      const [original, copy] = pending.pop();
      for (const child of childrenOf(original)) {
        if (child instanceof Text) copy.append(child.data);
        else if (child instanceof Element && isShown(child)) {
          pending.push([child, copy.appendChild(copyOf(child, original))]);
        }
      }
    }
    return [location.href, `<!DOCTYPE html>${root.outerHTML}`.slice(0, limit + 1).toWellFormed()];
  },
})
