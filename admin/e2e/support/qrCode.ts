import { crc32, deflateSync } from "node:zlib";
import { encode } from "uqr";

const scale = 8;

/** A QR code as a greyscale PNG data URL, which is how Evolution sends one. */
export function qrCode(text: string): string {
  const { data, size } = encode(text, { border: 2 });
  const header = Buffer.concat([word(size * scale), word(size * scale), Buffer.of(8, 0, 0, 0, 0)]);
  const lines = data.flatMap((row) => {
    const line = [0, ...row.flatMap((dark) => Array(scale).fill(dark ? 0 : 255))];
    return Array(scale).fill(Buffer.from(line));
  });
  const png = Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(lines))),
    chunk("IEND", Buffer.of()),
  ]);
  return `data:image/png;base64,${png.toString("base64")}`;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
