// What the Page tab shows: the run's reading, or a first reading by the examples that are being marked.

import * as marks from "./examples.js";
import { picked } from "./picking.js";
import { overlap } from "./text.js";

const COLOURS = 6;
export const NOTHING = { records: [], count: 0, strays: [] };

export const byId = (id) => document.getElementById(id);
export const bench = byId("bench");
export const canMark = "canMark" in bench.dataset;

/** A record's cells go by their column's name, which may well be "constructor". */
export const parseReading = (text) => JSON.parse(text, (key, own) => (key === "cells" ? Object.setPrototypeOf(own, null) : own));
export const storedRun = () => parseReading(byId("readings").textContent);

export const state = {
  run: storedRun(),
  preview: NOTHING,
  /** The record whose cell was chosen. A heading is part of many, so the pick alone may not tell. */
  chosen: null,
  /** What the last act did. It is shown until the next pick. */
  news: "",
};

export const isMarking = () => canMark && (marks.draft.isOpen || !("hasTable" in bench.dataset));
export const replaces = () => Boolean(byId("replaces")?.checked);
export const records = () => (isMarking() ? state.preview : state.run).records;
export const usedRecords = () => records().filter((record) => !record.rejection);
export const stretchesOf = (record) => record.stretches.map(([start, length]) => ({ start, end: start + length }));
export const placedCells = (record) => Object.entries(record.cells).flatMap(([name, cell]) => ("start" in cell ? [{ name, ...cell }] : []));
export const ownMarks = () => (isMarking() ? marks.draft.examples.flat().filter((mark) => mark.page === state.run.page) : []);

export function columns() {
  const names = new Set([...state.run.columns.map(({ name }) => name), ...(isMarking() ? marks.markedNames() : [])]);
  return [...names].map((name, position) => ({ id: state.run.columns[position]?.id, name, colour: `field-${position % COLOURS}` }));
}

export const sentMarks = () => marks.asSent(columns().map(({ name }) => name), state.run.page, replaces());

export function pickedRecord() {
  const isHolder = (record) => picked && stretchesOf(record).some((own) => overlap(own, picked));
  return records().includes(state.chosen) && (!picked || isHolder(state.chosen)) ? state.chosen : (usedRecords().find(isHolder) ?? records().find(isHolder));
}

export function pickedValue() {
  const record = pickedRecord();
  const values = isMarking() ? [...ownMarks(), ...(record ? placedCells(record) : [])] : record ? placedCells(record) : [];
  return picked && values.find((value) => value.start === picked.start && value.end === picked.end);
}
