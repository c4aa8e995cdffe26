// The form's sources: pasted pages, and the size of the uploads.

const uploads = document.querySelector("#uploads");
const pastes = document.querySelector("#pastes");
export const maxBytes = Number(uploads.form.dataset.maxBytes);
export const TOO_LARGE = `That is over the limit of ${maxBytes / 1e6} MB at a time.`;

uploads.addEventListener("change", () => {
  const bytes = [...uploads.files].reduce((total, file) => total + file.size, 0);
  uploads.setCustomValidity(bytes > maxBytes ? TOO_LARGE : "");
  uploads.reportValidity();
});

document.querySelector("#add-paste").addEventListener("click", () => {
  const box = pastes.firstElementChild.cloneNode();
  box.value = "";
  pastes.append(box);
  box.focus();
});
