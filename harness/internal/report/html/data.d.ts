// What the Go side packs into the page: html_overview.go, html_case.go and html_step.go.

type Status = "passed" | "known" | "failed" | "stale" | "error" | "skipped";

interface Overview {
  headline: string;
  green: boolean;
  seconds: number;
  remarks: [label: string, text: string][];
  cases: ListedCase[];
  chunkSize: number;
  boundaries: Boundary[];
  waivers: { rule: string; reason: string; count: number; first: string }[];
  groups: { boundary: string; rule: string; failed: number; of: number }[];
  causes: Cause[];
  verdicts: Verdict[];
  settle: string;
  errored: string;
}

interface Verdict {
  name: string;
  doc: string;
  passes: boolean;
}

interface Cause {
  title: string;
  examples: string;
  rules: string[];
  status: Status;
  cases: number[];
  further: Cause[];
  diff: Difference[];
}

interface ListedCase {
  id: string;
  scenario: string;
  status: Status;
  verdict?: string;
  scripted?: boolean;
  contract?: string;
  path?: string;
  labels: string[];
  rules: string[];
  verdicts: { name: string; runs: number; failed?: boolean }[];
  parties: string[];
  faults: [boundary: string, rule: string][];
  runs?: number;
  passes: number;
  flaky?: boolean;
  reason?: string;
}

interface Boundary {
  name: string;
  deliveries: number;
  bytes: number;
  input_tokens: number;
  estimated?: boolean;
  model_calls: number;
  calls: number;
  tool_calls?: number;
  first_output_seconds: number;
}

interface CaseView {
  description: string;
  place: string;
  error: string;
  rerun: string;
  learn: string;
  models: string;
  removed: { values: string[]; from: string[] } | null;
  updated: Finding[];
  changes: Finding[];
  baseline: Accepted | null;
  table: string[][];
  boundaries: Boundary[];
  repeat: Repeat | null;
  runs: RunView[];
}

interface Accepted {
  reason: string;
  passes: number;
  runs: number;
  change?: string;
}

interface RunView {
  number: number;
  status: Status;
  verdict: string;
  summary: string;
  findings: Finding[];
  steps: Step[];
  sources: Source[];
}

interface Finding {
  rule: string;
  message: string;
  place: string;
  value: string;
  wanted: string;
  waived: string;
  known: boolean;
  steps: number[];
  diff: Difference[];
}

/** A side that is absent is empty. */
type Difference = [path: string, was: string, now: string];

interface Step {
  from: Actor[];
  to: Actor;
  label: string;
  answer?: string;
  tags: string[];
  parts: [heading: string, text: string][];
  sent?: number;
}

interface Actor {
  kind: string;
  name: string;
}

interface Source {
  id: string;
  used: number;
  again?: number[];
  from: number;
  origin?: string;
}

interface Repeat {
  runs: number;
  passes: number;
  pass_k: number[];
  flaky?: boolean;
  verdicts?: Record<string, number>;
  draws?: { status: Status; verdict?: string; findings: { rule: string; waived?: string; known?: boolean }[] }[];
}

/** What an element may hold. Whatever is empty or false is left out. */
type Content = Node | string | false | null | undefined | Content[];

/** Limits the list to the cases behind a count of the overview, given the key of their selection. */
type Narrow = (key: string) => void;

/** The cases behind one count of the overview. */
interface CaseSelection {
  name: string;
  cases: Set<ListedCase>;
}

/** What limits the list of cases. An empty text limits nothing. */
interface Filter {
  q: string;
  status: string;
  only: string;
}

/** Where the reader was on a page. It is kept in that page's entry of the browser's history. */
interface Place {
  window: number;
  main: number;
  list: number;
  listed: number;
  openSteps: string[];
}
