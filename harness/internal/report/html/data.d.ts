// What the Go side packs into the page: html_overview.go and html_case.go.

type Status = "passed" | "failed" | "error" | "skipped";

interface Overview {
  headline: string;
  green: boolean;
  seconds: number;
  remarks: [label: string, text: string][];
  cases: ListedCase[];
  chunkSize: number;
  boundaries: Boundary[];
  waivers: { rule: string; reason: string; count: number; first: string }[];
  groups: { boundary: string; rule: string; rate: string; examples: string[] }[];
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
  summary: string;
  description: string;
  place: string;
  error: string;
  rerun: string;
  models: string;
  removed: { values: string[]; from: string[] } | null;
  findings: Finding[];
  updated: Finding[];
  steps: Step[];
  sources: Source[];
  table: string[][];
  boundaries: Boundary[];
  repeat: Repeat | null;
}

interface Finding {
  rule: string;
  message: string;
  place: string;
  wanted: string;
  waived: string;
  steps: number[];
  diff: [path: string, golden: string, now: string][];
}

interface Step {
  from: Actor;
  to: Actor;
  label: string;
  answer?: string;
  tags: string[];
  parts: [heading: string, text: string][];
}

interface Actor {
  kind: string;
  name: string;
}

interface Source {
  id: string;
  used: number;
  from: number;
  origin?: string;
}

interface Repeat {
  runs: number;
  passes: number;
  pass_k: number[];
  flaky?: boolean;
  verdicts?: Record<string, number>;
}

/** What an element may hold. Whatever is empty or false is left out. */
type Content = Node | string | false | null | undefined | Content[];

/** Limits the list to some cases, under a name. */
type Narrow = (name: string, cases: ListedCase[]) => void;
