import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, which the server's <base> element puts under --root-path.
  base: "./",
  build: {
    outDir: "../server/gabo/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "assets/third-party-licenses.txt" },
    rolldownOptions: {
      // "use client" in the libraries speaks to server-side React, which this is not.
      checks: { moduleLevelDirective: false },
      // Libraries stand apart, so that a change to a page leaves their files as they are.
      output: {
        codeSplitting: {
          groups: [
            { name: "libraries", test: /node_modules/, tags: ["$initial"], priority: 2 },
            { name: "shared", minShareCount: 2, priority: 1 },
          ],
        },
      },
    },
  },
  worker: { format: "es" },
  server: { proxy: { "/api": process.env.GABO_URL ?? "http://127.0.0.1:5000" } },
});
