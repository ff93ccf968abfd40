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
  searchFirst?: boolean; // the filter goes above the rows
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

interface Ink {
  index: number; // chooses the colour and the shape; negative for neutral
  isHollow?: boolean;
  isDashed?: boolean;
}

interface Axis {
  title: string;
  unit: Unit;
  isLog?: boolean;
  isBytes?: boolean;
  fromZero?: boolean;
}

interface PlotSeries {
  name: string;
  ink: Ink;
  points: { x: number; y: number; low?: number; high?: number }[];
}

interface Figure {
  label: string;
  x: Axis;
  y: Axis;
  series: PlotSeries[];
  guides?: { name: string; x: number }[];
  height?: number;
  namesPoints?: boolean; // each series is one point, with its name beside it
}

interface Bits {
  from: number;
  to: number;
}

interface Span extends Bits {
  kind: string; // "field", "hole", "padding" or "bits"
  name: string;
  lane: number;
  field?: Field;
}

interface Drawing {
  changes: Map<string, string>; // what happened to each field
  extent: number; // the size of the largest layout that is drawn to this scale
  find: (name: string) => Layout | undefined;
  share: (field: Field) => number | undefined; // of the struct's accesses
}

interface StructEntry {
  name: string;
  layout?: Layout;
  base?: Layout;
  change?: StructChange;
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
  fields?: Field[];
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

interface Ratio {
  ratio: number;
  low: number;
  high: number;
  verdict?: string;
}

interface Evidence extends Ratio {
  base_ns: number;
  new_ns: number;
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
  prices?: Price[];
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

interface Heat {
  reads: number;
  writes: number;
}

interface Field extends Partial<Heat> {
  name: string;
  type: string;
  offset: number;
  size: number;
  bit_offset?: number;
  bit_size?: number;
  is_flexible?: boolean;
  is_base?: boolean;
  embeds?: string;
  is_cold?: boolean;
  passes?: (Heat & { name: string })[];
}

interface Layout {
  name: string;
  size: number;
  alignment?: number;
  holes?: number;
  hole_bytes?: number;
  padding?: number;
  unused_bits?: number;
  cache_lines?: number;
  size_classes?: Record<string, number>;
  fields?: Field[];
  units?: string[];
  suggestion?: { size: number; order: string[]; confirmed_by: string };
  heat?: Heat & { is_hot?: boolean };
  budget?: number;
  is_over?: boolean;
}

interface StructChange {
  name: string;
  base?: Layout;
  new?: Layout;
  fields?: { name: string; change: string }[];
  through?: string;
  budget?: number;
  is_over?: boolean;
}

interface Price extends Change {
  nodes: number;
  bytes: number;
  peak_bytes: number;
  predicted_peak_bytes: number;
  percent: number;
  text: string;
}

interface StructReport {
  verdict?: string;
  summary: string;
  file: string;
  base_file?: string;
  structs: Layout[];
  changes?: StructChange[];
  prices?: Price[];
}

interface StrategyCosts {
  time_ns?: number;
  instructions?: number;
  simulated?: Record<string, number>;
  allocations?: number;
  allocated_bytes?: number;
  peak_bytes?: number;
  requested_bytes?: number;
  held_bytes?: number;
  table_bytes?: number;
  peak_rss_bytes?: number;
  page_faults?: number;
  sweep_ns?: number;
  teardown_ns?: number;
}

type PassFigure = [string, Unit, (costs: StrategyCosts) => Measure];

interface Strategy extends StrategyCosts {
  name: string;
  ink: Ink; // added by the view
  library?: string;
  status: string;
  message?: string;
  proof?: { text: string };
  output_sha256?: string;
  low_ns?: number;
  high_ns?: number;
  time?: Ratio;
  against_control?: Ratio;
  against_malloc?: Ratio;
  passes?: (StrategyCosts & { name: string })[];
  cold?: StrategyCosts;
  stream?: {
    compiles: number;
    creep_bytes: number;
    creeps: boolean;
    points: { compiles: number; rss_bytes?: number; held_bytes?: number }[];
  };
  threads?: { speedup: number; cpu_ratio: number; peak_rss_bytes: number };
}

interface Winner {
  names: string[];
  text: string;
}

interface AllocatorReport extends Origin {
  winners?: { overall?: Record<string, Winner> };
  verdict: string;
  summary: string;
  conclusions?: string[];
  baseline: string;
  samples?: Record<string, number>;
  shaders?: { name: string; status: string; message?: string }[];
  strategies: Strategy[];
}

interface Benchmark {
  name: string;
  operation: string;
  variant?: string;
  order?: string;
  item?: string;
  working_set_bytes?: number;
  time_ns: number;
  spread_ns?: number;
  instructions?: number;
  /** Why it failed; it then has no figures. */
  message?: string;
}

interface MicroReport extends Origin {
  caches?: { name: string; bytes: number }[];
  shim?: { ratio: number; limit: number };
  benchmarks: Benchmark[];
}

interface MicroChange {
  name: string;
  clock: Evidence;
  instructions?: Pair;
  is_over?: boolean;
}

interface MicroComparison {
  verdict: string;
  summary: string;
  warnings?: string[];
  base: Origin & { label: string };
  new: Origin & { label: string };
  only_in_base?: string[];
  only_in_new?: string[];
  benchmarks: MicroChange[];
}
