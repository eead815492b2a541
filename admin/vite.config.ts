import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig({
  plugins: [react(), compression({ algorithms: ["gzip"], skipIfLargerOrEqual: false })],
  resolve: { tsconfigPaths: true },
  // The content security policy refuses fonts inlined as data URLs.
  build: { assetsInlineLimit: 0, reportCompressedSize: false, chunkSizeWarningLimit: 700 },
  server: {
    host: "127.0.0.1",
    proxy: {
      "/api": { target: process.env.LASTRO_URL ?? "http://127.0.0.1:8080", changeOrigin: false },
    },
  },
});
