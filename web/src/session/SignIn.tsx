import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { SESSION } from "../api/client";
import { rootPath, send, sendForJson } from "../api/http";
import logo from "../shell/logo.svg";
import { useTitle } from "../shell/useTitle";
import { useUrl } from "../shell/useUrl";
import { queryString } from "../text/queryString";
import { Refusal } from "../ui/Refusal";

// This route is the browser's alone, so the API's description has no type for it.
const methods = () => sendForJson("GET", "/auth/methods") as Promise<{ oidc: boolean }>;

export function SignIn() {
  useTitle("Sign in");
  const { params, change, href } = useUrl();
  const client = useQueryClient();
  const oidc = useQuery({ queryKey: ["methods"], queryFn: methods }).data?.oidc;
  const [token, setToken] = useState("");
  const signIn = useMutation({
    async mutationFn() {
      // Anything else cannot stand in a header, and the browser would refuse without a reason.
      if (!/^[ -~]+$/.test(token.trim())) throw new Error("That is not a token: copy it again.");
      await send("POST", "/api/v2/session", undefined, { Authorization: `Bearer ${token.trim()}` });
      change({ signInError: null }, true);
      await client.invalidateQueries();
      if (!client.getQueryData(SESSION))
        throw new Error("The browser did not keep the session's cookie.");
    },
  });
  const refused = params.get("signInError");
  const next = href({ signInError: null }).slice(`~${rootPath}`.length) || "/";
  return (
    <form
      className="sign-in card"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      <div className="stack">
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Gabo</h1>
        <Refusal error={signIn.error ?? (refused ? new Error(refused) : null)} />
        {oidc && (
          <a className="button primary" href={`${rootPath}/auth/login${queryString({ next })}`}>
            Continue with single sign-on
          </a>
        )}
        <label className="field tall">
          <span>Token</span>
          <input
            type="password"
            required
            autoComplete="current-password"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <button
          type="submit"
          className={oidc ? "button" : "button primary"}
          disabled={signIn.isPending}
        >
          Sign in
        </button>
        <small>
          Gabo printed a token when it first started. To make another, run{" "}
          <code>gabo token create me --scope read</code>
        </small>
      </div>
    </form>
  );
}
