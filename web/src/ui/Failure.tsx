import { CircleAlert } from "lucide-react";
import { Link } from "wouter";
import { ApiError } from "../api/http";
import { linkTo } from "../shell/links";
import { bareId, capital } from "../text/names";

const TITLES: Record<number, string> = {
  0: "No connection",
  400: "That cannot be answered",
  403: "Not allowed",
  404: "Not found",
  503: "The server is busy",
};

export function Failure({ error, retry }: { error: Error; retry?: () => void }) {
  const { status, near } = error instanceof ApiError ? error : { status: 500, near: [] };
  return (
    <div className="empty" role="alert">
      <CircleAlert className="bad" size={22} />
      <strong>{TITLES[status] ?? "Something went wrong"}</strong>
      <div>{capital(error.message)}</div>
      {near.map((id) => (
        <Link key={id} href={linkTo(id)}>
          {bareId(id)}
        </Link>
      ))}
      {retry && (status === 0 || status >= 500) && (
        <button type="button" className="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}
