<?xml version="1.0" encoding="UTF-8"?>
<!-- The tests' own settings, so that the user's do not move their windows. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><animateIconify>no</animateIconify></theme>
</openbox_config>
