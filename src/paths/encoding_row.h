/* The work on one row of numbers. Included once for each Element, with its NAMED, its LEAST and MOST, which stand for
 * the infinities, the Sum that holds a row's total, and the MEMBER of a Tally and of a Shift. */

static void NAMED(clear)(const Encoding *e, void *row, int position) {
  Element *entries = row;
  const Element none = e->widest ? LEAST : MOST;
  for (int x = 0, end = e->matrix.nx; x < end; x++) entries[x] = none;
  entries[position] = e->widest ? MOST : 0;
}

static void NAMED(add_arcs)(const Encoding *encoding, void *row, int tail, Links links) {
  const Encoding e = *encoding; /* which the stores cannot change */
  for (const Link *link = links.first; link < links.end; link++) {
    __typeof__((Shift){0}.MEMBER) ticks = (__typeof__(ticks))ticks_of(&e.weights, link->weight);
    if (e.shifts) ticks = ticks + e.shifts[tail].MEMBER - e.shifts[link->head].MEMBER;
    if (!e.widest && ticks <= 0) ticks = 0; /* only by rounding */
    Element *entry = (Element *)row + position_of(&e, link->head);
    if (e.widest ? (Element)ticks > *entry : (Element)ticks < *entry) *entry = (Element)ticks;
  }
}

static Tally NAMED(finish)(const Encoding *e, void *row, void *spare, int tail) {
  Element *entries = row;
  const int count = e->adjacency->graph->vertices;
  const Element none = e->widest ? LEAST : MOST, empty = entries[position_of(e, tail)];
  if (e->positions) {
    const Element *closed = memcpy(spare, row, (size_t)count * sizeof(Element));
    for (int head = 0; head < count; head++) entries[head] = closed[e->positions[head]];
  }
  entries[tail] = none;
  int pairs = 0;
  Element largest = 0;
  Sum sum = 0;
  for (int head = 0; head < count; head++) {
    const Element value = entries[head] == none ? 0 : entries[head];
    pairs += entries[head] != none;
    largest = value > largest ? value : largest;
    sum += value;
  }
  if (e->shifts) {
    sum = 0;
    for (int head = 0; head < count; head++) {
      if (entries[head] == none) continue;
      entries[head] = (Element)((Sum)entries[head] + e->shifts[head].MEMBER - e->shifts[tail].MEMBER);
      sum += entries[head];
    }
  }
  entries[tail] = empty;
  return (Tally){.pairs = (uint64_t)pairs, .MEMBER = sum, .largest = (double)largest};
}

#undef NAMED
#undef Element
#undef Sum
#undef MEMBER
#undef LEAST
#undef MOST
