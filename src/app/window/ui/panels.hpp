// panels.hpp: the parts of the window. Each has its own file in panels/.
#pragma once
#include "app/window/ui/widgets.hpp"

namespace likeness::window {

void draw_stage(const Widgets& ui);
/// What the tool in hand shows on one pane, and what it does there.
void draw_tool(const Widgets& ui, View view, int index);
void draw_bars(const Widgets& ui);
void draw_sidebar(const Widgets& ui);
void draw_plot(const Widgets& ui);
/// The hint, a notice and the list of keys: drawn last.
void draw_messages(const Widgets& ui);

}  // namespace likeness::window
