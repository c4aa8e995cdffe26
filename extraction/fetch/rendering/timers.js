// Runs in the page's own world before its scripts, since only there can their timers be seen.
(() => {
  // Longer timers belong to adverts and sessions, since no reader waits so long for a list.
  const LONGEST_MILLISECONDS = 5000;
  const { setTimeout: start, clearTimeout: stop } = window;
  const ends = new Map();
  window.setTimeout = (handler, delay, ...rest) => {
    const id = start(handler, delay, ...rest);
    if (delay > 0 && delay <= LONGEST_MILLISECONDS) ends.set(id, performance.now() + Number(delay));
    return id;
  };
  window.clearTimeout = id => {
    ends.delete(id);
    stop(id);
  };
  // The seconds until all timers have run that were set since the last call.
  const take = () => {
    const last = [...ends.values()].reduce((a, b) => Math.max(a, b), 0);
    ends.clear();
    return Math.max(0, last - performance.now()) / 1000;
  };
  Object.defineProperty(window, "webextractTimers", { value: take });
})();
