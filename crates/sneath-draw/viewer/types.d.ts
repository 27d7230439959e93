// The JSON that data.rs writes, and the types that the scripts share.

/** A tip or a circle. Its name runs in the direction `angle`, from `lead` pixels away. */
type Place = [
  x: number,
  y: number,
  angle: number,
  lead: number,
  caption: string,
  samples: number[],
];

/** Where text starts, and its direction. */
type Anchor = [x: number, y: number, angle: number];

interface Lettering {
  text: string;
  size: number;
  color: string;
  bold: boolean;
  centred: boolean;
}

interface Note extends Lettering {
  at: Anchor;
  zooms: [from: number, until: number];
}

interface Column {
  title: string;
  values: string[];
  ranks: (number | null)[];
}

interface Data {
  stretches: boolean;
  hasLeaders: boolean;
  lengthOfPixel: number;
  bounds: [left: number, top: number, width: number, height: number];
  pitch: number;
  places: Place[];
  notes: Note[];
  names: string[];
  columns: Column[];
}
