import { Search } from "lucide-react";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { links, linkTo } from "../shell/links";
import { Badge } from "../ui/Badge";
import { Empty } from "../ui/Empty";
import { Failure } from "../ui/Failure";
import { NodeIcon } from "../ui/NodeIcon";
import { useSettled } from "../ui/useSettled";
import { Reason } from "./Reason";
import { resultsOf } from "./results";

export function Palette({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [, navigate] = useLocation();
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const [entered, setEntered] = useState<"graph" | "page">();
  const q = useSettled(text.trim());
  const answer = useAnswer("/api/v2/search", { q, limit: 12 }, { skip: !q, keep: true });
  const results = resultsOf(answer.data?.results ?? []);
  const current = q === text.trim() && answer.isSuccess && !answer.isPlaceholderData;
  const close = () => dialog.current?.close();

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useLayoutEffect(() => {
    document.getElementById(`result-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  // Enter may come before the results of what was typed. It waits for them.
  useLayoutEffect(() => {
    if (!entered || !current) return;
    setEntered(undefined);
    const id = results[active]?.node.id;
    if (!id) return;
    close();
    navigate(entered === "page" ? linkTo(id) : links.explore(id));
  });

  function press(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") setEntered(event.shiftKey ? "page" : "graph");
    else if (step && results.length) setActive((active + step + results.length) % results.length);
    else return;
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop; Escape does the same
    <dialog
      ref={dialog}
      className="palette"
      aria-label="Search"
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <header>
        <Search size={17} />
        <input
          role="combobox"
          aria-label="Search"
          aria-controls="results"
          aria-expanded={results.length > 0}
          aria-activedescendant={results[active] && `result-${active}`}
          placeholder="Tables, columns, pipelines, tags, SQL…"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setActive(0);
            setEntered(undefined);
          }}
          onKeyDown={press}
        />
      </header>
      {answer.error && <Failure error={answer.error} />}
      {current && results.length === 0 && <Empty title={`Nothing matches “${q}”`} />}
      <div id="results" role="listbox" aria-label="Results" hidden={results.length === 0}>
        {results.map((result, index) => (
          <Link
            key={result.node.id}
            id={`result-${index}`}
            role="option"
            aria-selected={index === active}
            tabIndex={index === active ? 0 : -1}
            href={links.explore(result.node.id)}
            onClick={close}
            onMouseMove={() => setActive(index)}
          >
            <NodeIcon node={result.node} />
            <span className="hit">
              <span>
                {result.node.name}
                {result.node.column && (
                  <>
                    .<b>{result.node.column}</b>
                  </>
                )}
              </span>
              <small>
                {result.node.namespace}
                {(result.reason || result.description) && " · "}
                <Reason result={result} />
              </small>
            </span>
            <Badge>{result.kind}</Badge>
          </Link>
        ))}
      </div>
      <footer className="row">
        <span>
          <kbd>Enter</kbd> lineage
        </span>
        <span>
          <kbd>Shift</kbd> <kbd>Enter</kbd> details
        </span>
        {answer.data?.corrected && <span>Showing results for “{answer.data.corrected}”</span>}
        {results.length > 0 && (
          <Link className="actions" href={links.search(q)} onClick={close}>
            All results
          </Link>
        )}
      </footer>
    </dialog>
  );
}
