import type { ReactNode } from "react";
import { Loaded } from "../ui/Loaded";
import { SignIn } from "./SignIn";
import { useSession } from "./useSession";

export function Gate({ children }: { children: ReactNode }) {
  const session = useSession();
  // A failed check of a known session must not take the page away.
  if (session.data) return children;
  return (
    <main>
      <Loaded answer={session}>{() => <SignIn />}</Loaded>
    </main>
  );
}
