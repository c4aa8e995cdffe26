// Sends a correction of a record on the page.

const action = document.querySelector("#bench").dataset.correct;

/** A form of its own for each, so that none waits for the one before and is lost. */
export function correct(record, act, span) {
  const form = Object.assign(document.createElement("form"), { action, hidden: true });
  form.dataset.act = "";
  for (const [name, value] of Object.entries({ record: record.id, act, ...(span && { span }) })) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  form.requestSubmit();
  form.remove();
}

/** The stretch of the page in offsets of the record's own text, or null unless that has all of it. */
export function withinRecord(record, stretch) {
  const ends = [stretch.start, stretch.end - 1].map((place) => {
    const own = record.stretches.find(([start, length]) => start <= place && place < start + length);
    return own ? own[2] + place - own[0] : null;
  });
  return ends.includes(null) || ends[0] > ends[1] ? null : [ends[0], ends[1] + 1];
}
