// Asks for a token.
import { h } from "./dom.js";

export function signInForm(signIn, refusal) {
  const onsubmit = (event) => {
    event.preventDefault();
    const { token, lasting } = event.target.elements;
    signIn(token.value.trim(), lasting.checked);
  };
  return h("main", { "data-key": "sign-in" }, h("form.sign-in", { onsubmit },
    h("h1", "Sign in"),
    h("label", { for: "token" }, "Token"),
    h("input", { id: "token", type: "password", required: true, autofocus: true, autocomplete: "current-password" }),
    h("p.refusal", { role: "alert" }, refusal),
    h("label", h("input", { id: "lasting", type: "checkbox" }), " Stay signed in on this computer"),
    h("button.primary", "Sign in"),
    h("p.quiet", "An admin makes tokens with ", h("code", "ttfleet token"), ". The first is ", h("code", "admin.token"),
      ", in the coordinator's data folder.")));
}
