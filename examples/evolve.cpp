// Evolves pixels from memory until they are close enough, and prints the result as SVG.
#include <iostream>
#include <likeness/evolution.hpp>
#include <likeness/svg.hpp>

int main() {
  likeness::Image sunset({64, 64}, {250, 140, 60});
  for (int i = 40 * 64; i < 64 * 64; ++i) sunset.pixels[i] = {20, 50, 110};

  likeness::Evolution evolution({sunset}, {.stages = {{.shapes = 10}}, .endless = true});
  const likeness::Genome& best = evolution.run([&](const likeness::Progress& progress) {
    std::cerr << "generation " << progress.generation << ": RMSE " << progress.rmse << '\n';
    if (progress.rmse < 5) evolution.cancel();
  });
  std::cout << likeness::to_svg(best);
}
