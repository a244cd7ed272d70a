import { useEffect, useMemo, useRef, useState } from "react";
import type { Scene } from "../model/scene";
import { type Drawing, place } from "./drawing";
import { sizeOf } from "./measure";
import type { Reply, Request } from "./worker";

/** Lays a scene out. The last drawing, with the subject that it was made for, stays meanwhile. */
export function useDrawing(scene: Scene | undefined, subject: string) {
  const request = useMemo(() => scene && requestFor(scene), [scene]);
  // As text, so that a scene that differs only in its marks is not laid out again.
  const reply = useReply(useMemo(() => request && JSON.stringify(request), [request]));
  const failed = reply instanceof Error;
  const fresh = useMemo(
    () => (scene && request && reply && !failed ? place(scene, request, reply) : undefined),
    [scene, request, reply, failed],
  );
  const [last, setLast] = useState<{ drawing?: Drawing; subject: string }>({ subject });
  if (fresh && (fresh !== last.drawing || subject !== last.subject))
    setLast({ drawing: fresh, subject });
  return { ...last, working: !fresh, error: failed ? reply : undefined };
}

function useReply(request: string | undefined): Reply | Error | undefined {
  const [done, setDone] = useState<{ request: string; reply: Reply | Error }>();
  const idle = useRef<Worker>(undefined);
  const answered = done?.request === request;
  useEffect(() => {
    if (!request || answered) return;
    const worker =
      idle.current ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    idle.current = undefined;
    worker.onmessage = ({ data: reply }) => {
      idle.current = worker;
      setDone({ request, reply });
    };
    worker.onerror = () =>
      setDone({
        request,
        reply: new Error("The graph could not be laid out. Reload, or try a smaller depth."),
      });
    worker.postMessage(JSON.parse(request));
    return () => {
      if (idle.current !== worker) worker.terminate();
    };
  }, [request, answered]);
  useEffect(() => () => idle.current?.terminate(), []);
  return answered ? done?.reply : undefined;
}

function requestFor(scene: Scene): Request {
  const indexes = new Map(scene.boxes.map((box, index) => [box.id, index]));
  return {
    // The arrows of a large graph climb further, and need more room to be told apart.
    gap: Math.min(30 + 10 * Math.floor(scene.boxes.length / 12), 340),
    sizes: scene.boxes.map(sizeOf),
    edges: scene.arrows.map((arrow) => [
      indexes.get(arrow.source) ?? 0,
      indexes.get(arrow.target) ?? 0,
    ]),
  };
}
