// The browser's storage, which a sandboxed or private page may be refused. A choice then lasts until a reload.

export function recall(name) {
  try {
    return sessionStorage.getItem(`ttfleet.${name}`) ?? localStorage.getItem(`ttfleet.${name}`);
  } catch {
    return null;
  }
}

/** A null value forgets it. Unless it is `lasting`, it goes with the tab. */
export function remember(name, value, lasting) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(`ttfleet.${name}`);
    if (value != null) (lasting ? localStorage : sessionStorage).setItem(`ttfleet.${name}`, value);
  } catch (refusal) {
    console.info(`The ${name} cannot be kept`, refusal);
  }
}
