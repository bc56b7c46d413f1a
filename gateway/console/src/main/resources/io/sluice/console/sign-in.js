// The form that asks for a login.
import { post } from "./api.js";
import { alertOf, box, element, fill, labelled } from "./dom.js";

/** The browser's tabs share one sign-in, so each tells the others when it changes that. */
export const otherTabs = new BroadcastChannel("sluice.sign-in");

/** Shows the form. The page starts anew once it is accepted, so that nothing of another user stays. */
export function showSignIn() {
  if (document.querySelector(".sign-in")) return;
  const user = element("input", { autocomplete: "username", autocapitalize: "none", spellcheck: false });
  const password = element("input", { type: "password", autocomplete: "current-password", required: true });
  const notice = box("", document.querySelector("main") && box("notice warning", "Your sign-in has ended."));
  const submit = element("button", { className: "primary" }, "Sign in");
  const form = element(
    "form",
    { className: "sign-in" },
    element("h1", { className: "brand" }, element("img", { src: "console/icon.svg", alt: "" }), "Sluice"),
    labelled("User", user),
    labelled("Password or token", password),
    notice,
    submit,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await post("sign-in", { user: user.value, password: password.value });
      otherTabs.postMessage("in");
      location.reload();
    } catch (failure) {
      fill(notice, alertOf(failure));
      password.select();
    }
  };
  fill(document.body, form);
  user.focus();
}
