import { useEffect, useMemo, useRef, useState } from "react";
import type { Scene } from "../model/scene";
import { type Drawing, place } from "./drawing";
import { sizeOf } from "./measure";
import type { Reply, Request } from "./worker";

interface Result {
  drawing?: Drawing;
  subject?: string;
  scene?: Scene;
  error?: Error;
}

/** Lays a scene out. The last drawing, with the subject that it was made for, stays meanwhile. */
export function useDrawing(scene: Scene | undefined, subject: string) {
  const [result, setResult] = useState<Result>({});
  const idle = useRef<Worker>(undefined);
  const last = useRef<{ key: string; reply: Reply }>(undefined);
  const request = useMemo(() => scene && requestFor(scene), [scene]);

  useEffect(() => {
    if (!scene || !request) return;
    const key = JSON.stringify(request);
    const show = (reply: Reply) =>
      setResult({ drawing: place(scene, request, reply), subject, scene });
    if (last.current?.key === key) return show(last.current.reply);
    const worker =
      idle.current ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    let busy = true;
    idle.current = undefined;
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      [busy, idle.current, last.current] = [false, worker, { key, reply }];
      show(reply);
    };
    worker.onerror = () =>
      setResult({
        scene,
        error: new Error("The graph could not be laid out. Try a smaller depth."),
      });
    worker.postMessage(request);
    return () => {
      if (busy) worker.terminate();
    };
  }, [scene, request, subject]);
  useEffect(() => () => idle.current?.terminate(), []);

  return { ...result, working: result.scene !== scene };
}

function requestFor(scene: Scene): Request {
  const indexes = new Map(scene.boxes.map((box, index) => [box.id, index]));
  return {
    // The arrows of a large graph climb further, and need more room to be told apart.
    gap: Math.min(30 + scene.boxes.length / 2, 120),
    sizes: scene.boxes.map(sizeOf),
    edges: scene.arrows.map((arrow) => [
      indexes.get(arrow.source) ?? 0,
      indexes.get(arrow.target) ?? 0,
    ]),
  };
}
