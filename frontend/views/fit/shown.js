// Which parts of a result are drawn, such as a model or a run of conditions. The address holds these too.

/** Gives `choose(key, fallback, isValid)`, whose answer has the present `value`, and `set` to change it. */
export const shownIn = (state) => (key, fallback, isValid) => ({
  get value() {
    const chosen = state.values.shown[key];
    return chosen !== undefined && isValid(chosen) ? chosen : fallback;
  },
  set: (value) => state.set({ shown: { ...state.values.shown, [key]: value } }),
});
