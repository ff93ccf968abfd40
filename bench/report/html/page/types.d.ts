// The page's own types, then the parts of each document that it reads (see docs/formats.md).

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number>;
type Tone = "bad" | "good" | "plain";
type Measure = number | null | undefined; // a number, or not measured
type Unit = (value: number, digits?: number) => string;
type Scale = (value: number) => number;

interface View<D> {
  title: (data: D) => string;
  draw: (data: D) => Element;
}

interface Column<R> {
  title: string;
  value: (row: R) => Measure | string; // what it sorts by
  show: (row: R) => Child;
  style: string; // classes; the filter searches "text", and a narrow screen hides "minor"
}

interface TableOptions<R> {
  name: string; // of the rows, in the plural
  rows: R[];
  columns: (Column<R> | false)[];
  sortBy?: string; // a column's title
  ascending?: boolean; // the direction of that first sort
  limit?: number; // rows shown at first
  detail?: (row: R) => Child;
  open?: R;
}

interface Plot {
  metric: string;
  points: Point[];
  values: Measure[];
  unit: Unit;
  events: HistoryEvent[];
  open: (event: HistoryEvent) => void;
}

interface Source {
  format: string;
  label?: string; // the file's name, added by sources.c
}

interface Origin {
  build?: { revision: string; dirty: boolean; flags?: string; compiler?: string };
  machine?: { cpu: string; cores: number };
  corpus?: { sha256: string; measured: number };
}

interface Costs {
  name: string;
  instructions?: Measure;
  time_ns?: Measure;
  peak_bytes?: Measure;
}

interface RunPass extends Costs {
  allocated_bytes: number;
  runs: number;
  files?: Costs[];
  functions?: Costs[];
}

interface RunShader extends Costs {
  status: string;
  message?: string;
  body_instructions?: number;
  costs: Measure[][]; // made by condense_shader in kinds.c
}

interface Struct {
  name: string;
  size?: number;
  hole_bytes?: number;
  padding?: number;
  count?: number;
  bytes?: number;
}

interface Run extends Origin {
  created?: string;
  options: { target: string; optimise: boolean; passes?: string };
  corpus: { sha256: string; measured: number; failed: number };
  total: Costs & {
    median_time_ns?: number;
    median_peak_bytes?: number;
    driver_instructions?: number;
  };
  passes: RunPass[];
  shaders: RunShader[];
  code?: { statistics: Record<string, number> };
  structs?: Struct[];
  nodes?: Struct[];
}

interface Pair {
  base: number;
  new: number;
  wanted?: boolean; // more is better
}

interface Change extends Pair {
  name: string;
}

interface ShaderChange extends Change {
  peak_bytes?: Pair;
}

interface PassChange extends ShaderChange {
  files?: Change[];
  functions?: Change[];
  shaders?: Change[];
  allocated_bytes?: Pair;
  time_ns?: Pair;
}

interface CodeChange extends Change {
  affected_base?: number;
  affected_new?: number;
  helped?: { count: number };
  hurt?: { count: number };
  verdict?: string;
  shaders?: Change[];
}

interface Evidence {
  base_ns: number;
  new_ns: number;
  ratio: number;
  low: number;
  high: number;
  p: number;
  method: string;
  verdict: string;
  passes?: (Evidence & { name: string })[];
}

interface Clocks {
  warm?: Evidence;
  process?: Evidence;
  stored?: Evidence;
}

interface Target {
  target: string;
  verdict: string;
  summary: string;
  base?: Origin;
  new?: Origin;
  shared?: number;
  warnings?: string[];
  findings?: { kind: string; name?: string; text: string }[];
  instructions?: Pair;
  peak_bytes?: Pair;
  passes?: PassChange[];
  shaders?: ShaderChange[];
  structs?: Change[];
  simulated?: Change[];
  hardware?: Change[];
  growth?: (Change & { pass: string })[];
  code?: CodeChange[];
  lost?: { name: string; message: string }[];
  gained?: { name: string }[];
  clocks?: Clocks;
  kept?: number; // the length to which lists were cut, if any was
}

interface Comparison {
  verdict: string;
  summary: string;
  base: { label: string };
  new: { label: string };
  targets: Target[];
}

interface Point extends Omit<Costs, "name"> {
  commit: string;
  shaders?: number;
  change?: Pair; // of instructions, over what this run and the one before both measured
  subject: string;
  time: number;
  status: string;
  structs?: Record<string, number>;
  code?: Record<string, number>;
  passes?: Costs[];
}

interface HistoryEvent extends Pair {
  commits?: number; // how many it spans
  kind: string;
  metric: string;
  regression: boolean;
  from: number;
  to: number;
  pass?: string;
  text: string;
}

interface Series {
  description: string;
  points: Point[];
  events: HistoryEvent[];
  comparisons?: (Target & { from: number; to: number })[]; // added by sources.c
}

interface Timeline {
  series: Series[];
  newest?: number; // the series that was tracked last
}
