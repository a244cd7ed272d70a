import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { client } from "./api/client";
import { rootPath } from "./api/http";
import { Gate } from "./session/Gate";
import { App } from "./shell/App";
import { applyTheme, savedTheme } from "./shell/theme";
import "./styles/index.css";

applyTheme(savedTheme());

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={client}>
    <Router base={rootPath}>
      <Gate>
        <App />
      </Gate>
    </Router>
  </QueryClientProvider>,
);
