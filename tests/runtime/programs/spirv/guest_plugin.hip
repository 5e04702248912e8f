// Linked after guest.hip, whose kernels are then registered for as long as this object lives.
void arrive();
void leave();

static const struct Visit {
  Visit() { arrive(); }
  ~Visit() { leave(); }
} visit;
