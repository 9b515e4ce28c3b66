"""Workers judged by behavior alone, and what an intervention costs them.

After Matsuda, Suzuki and Nakamura, "Improving the accuracy of crowd worker quality estimation by
task intervention".
"""
